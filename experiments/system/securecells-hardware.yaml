description: Rocket with SecureCells and its permission unit
core: {simulator: securecells-hardware-simulator, firmware: securecells-runtime}

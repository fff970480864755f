description: Rocket with SecureCells
core: {simulator: securecells-simulator, firmware: securecells-runtime}

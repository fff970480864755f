description: Rocket with SecureCells and no page tables
core: {simulator: securecells-no-sv39-simulator, firmware: securecells-runtime}

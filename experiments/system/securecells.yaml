description: Rocket with SecureCells
core:
  simulator: securecells-simulator
  firmware: securecells-runtime
  chipyard:
    config: SecureCellsConfig
    firesim_config: FireSimSecureCellsConfig
    files: {use: chipyard-files, name: securecells-tile, uses: securecells-verilog}

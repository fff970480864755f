defaults:
  - /recipe@core.chipyard.files: chipyard-files
  - _self_

description: Rocket with SecureCells
core:
  simulator: securecells-simulator
  firmware: securecells-runtime
  chipyard:
    config: SecureCellsConfig
    firesim_config: FireSimSecureCellsConfig
    files: {name: securecells-tile, uses: securecells-verilog}

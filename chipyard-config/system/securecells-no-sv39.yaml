defaults:
  - /recipe@core.chipyard.files: chipyard-files
  - _self_

description: Rocket with SecureCells and no page tables
core:
  simulator: securecells-no-sv39-simulator
  firmware: securecells-runtime
  chipyard:
    config: SecureCellsNoSv39Config
    firesim_config: FireSimSecureCellsNoSv39Config
    files: {name: securecells-no-sv39-tile, uses: securecells-no-sv39-verilog}

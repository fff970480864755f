defaults:
  - /recipe@core.chipyard.files: chipyard-files
  - _self_

description: Rocket with SecureCells and its permission unit
core:
  simulator: securecells-hardware-simulator
  firmware: securecells-runtime
  chipyard:
    config: SecureCellsHardwareConfig
    firesim_config: FireSimSecureCellsHardwareConfig
    files: {name: securecells-hardware-tile, uses: securecells-hardware-verilog}

defaults:
  - /recipe@core.chipyard.files: chipyard-files
  - _self_

description: Rocket with Sv39, running each program as one division
core:
  simulator: rocket-simulator
  firmware: securecells-runtime
  variant: sv39
  chipyard:
    config: SecureCellsBaselineConfig
    firesim_config: FireSimSecureCellsBaselineConfig
    files: {name: rocket-tile, uses: rocket-verilog}

# The cores under test. The workload is only there so that each is built.
defaults:
  - /system@systems.baseline: rocket
  - /system@systems.securecells: securecells
  - /system@systems.securecells-hardware: securecells-hardware
  - /system@systems.securecells-no-sv39: securecells-no-sv39
  - _self_
  - override /target: verilator

workloads:
  load: {build: securecells-hits, command: program load}

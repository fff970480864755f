# The cores under test. The workload is only there so that each is built.
target: verilator
systems:
  baseline: rocket
  securecells: {}
  securecells-hardware: {}
  securecells-no-sv39: {}
workloads:
  load: {build: securecells-hits, command: program load}

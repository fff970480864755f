defaults:
  - /system@systems.rocket: rocket
  - /system@systems.securecells: securecells
  - /recipe@workloads.vault.build: securecells-program
  - _self_
  - override /target: verilator

description: What a call costs when the PIN is in a division of its own
workloads:
  vault:
    build: {inputs: vault.c}
    command: program
    parser: metrics

description: What a call costs when the PIN is in a division of its own
target: verilator
systems: [rocket, securecells]
workloads:
  vault:
    build: {use: securecells-program, inputs: vault.c}
    command: program
    parser: metrics

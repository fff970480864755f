description: How fast the simulator runs with SecureCells, against the baseline core's
target: local
systems:
  baseline: {env: {SIMULATOR: rocket-simulator, PROGRAM: program.sv39}}
  securecells: {env: {SIMULATOR: securecells-simulator, PROGRAM: program}}
workloads:
  simulation:
    description: Simulated cycles for each second of the host's processor time
    build: [rocket-simulator, securecells-simulator, securecells-hits]
    command: $SIMULATOR --speed "$(command -v $PROGRAM)" load 500 | grep cycles_per_second
    parser: metrics
# Many short samples, since a shared host changes its speed from one second to the next.
repeats: 60

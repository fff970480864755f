simulation:
  description: Simulated cycles for each second of the host's processor time
  build: [rocket-simulator, securecells-simulator, securecells-hits]
  command: $SIMULATOR --speed "$(command -v $PROGRAM)" load 500 | grep cycles_per_second
  parser: metrics

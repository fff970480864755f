kvstore:
  description: GETs in the order of insertion, as published, or random keys with a share of SETs
  build: securecells-kvstore
  command: $PROGRAM $METHOD $pattern $size $SET_PERCENT $HARNESS_SEED
  env: {METHOD: sampled, SET_PERCENT: "10"}
  parser: metrics
  metric: cycles_per_request
  params:
    pattern: [published, random, zipf]
    size: [8KiB, 16KiB, 32KiB, 64KiB, 128KiB, 256KiB, 512KiB, 1MiB, 2MiB, 4MiB, 8MiB, 16MiB, 32MiB]
  choices: {pattern: [published, random, zipf]}

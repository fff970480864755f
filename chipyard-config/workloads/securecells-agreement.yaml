defaults:
  - /recipe@miniature.build: securecells-kvstore
  - _self_

published: &small-cache
  description: With its index, the store is over three times the last-level cache
  systems: [baseline-full, baseline-sampled, securecells-full, securecells-sampled,
            isolated-full, isolated-sampled]
  build: securecells-kvstore
  command: $PROGRAM $METHOD $pattern $size 10 $HARNESS_SEED
  parser: metrics
  params: {pattern: published, size: 256KiB}
random:
  <<: *small-cache
  systems: [baseline-full, baseline-sampled]
  params: {pattern: [random, zipf], size: 256KiB}
miniature:
  description: >-
    The largest store at 1/32 of its size: chains of eight, twice the last-level cache, and four
    times the reach of the second-level TLB
  systems: [miniature-full, miniature-sampled]
  build: {name: securecells-kvstore, command: CC=$CC sh build.sh -DBUCKETS=2048 -DSIZES=8}
  command: shared $METHOD published $size 0 $HARNESS_SEED
  parser: metrics
  params: {size: 1MiB}
  timeout: 1800

description: Does a sampled run of the key-value store agree with a full one?
notes: Each cost is a sampled run over the full run of the same program. It should be 1.
target: {use: verilator, llc_kib: 128, max_cycles: 100000000}
systems:
  baseline-full: {use: rocket, env: {PROGRAM: shared, METHOD: full}}
  baseline-sampled: {use: rocket, env: {PROGRAM: shared, METHOD: sampled}}
  securecells-full:
    {use: securecells, env: {PROGRAM: shared, METHOD: full}, baseline: securecells-full}
  securecells-sampled:
    {use: securecells, env: {PROGRAM: shared, METHOD: sampled}, baseline: securecells-full}
  isolated-full: {use: securecells, env: {PROGRAM: isolated, METHOD: full}, baseline: isolated-full}
  isolated-sampled:
    {use: securecells, env: {PROGRAM: isolated, METHOD: sampled}, baseline: isolated-full}
  miniature-full: &miniature
    use: rocket
    env: {METHOD: full}
    baseline: miniature-full
    target: {llc_kib: 512}
    core:
      simulator:
        use: rocket-simulator
        uses:
          use: rocket-verilog
          command: sh elaborate.sh agreement.SmallTlbConfig rocket.v
          uses:
            - rocket-jars
            - use: rocket-design
              inputs:
                - ../../../../chipyard-config/rocket
                - ../../../../chipyard-config/src
                - SmallTlb.scala
  miniature-sampled: {<<: *miniature, env: {METHOD: sampled}}
repeats: 1

workloads:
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
    build: {use: securecells-kvstore, command: CC=$CC sh build.sh -DBUCKETS=2048 -DSIZES=8}
    command: shared $METHOD published $size 0 $HARNESS_SEED
    parser: metrics
    params: {size: 1MiB}
    timeout: 1800

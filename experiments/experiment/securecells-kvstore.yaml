# The program is in benchmarks/securecells/kvstore, and the core in chipyard-config.
description: A store after memcached's, with its interface and its data in separate divisions
notes: >-
  With METHOD=sampled, each figure comes from windows of the second pass over a prepared store, with
  caches and TLBs warmed from a replay. METHOD=full runs both passes. Every reply is verified.
notebook: ../../notebooks/securecells.ipynb
target: verilator
systems:
  baseline: {use: rocket, env: {PROGRAM: shared}}
  securecells:
    {use: securecells, env: {PROGRAM: shared},
     description: "Code, stack and variables are shared and switches are bare, as published"}
  securecells-isolated:
    {use: securecells, env: {PROGRAM: isolated},
     description: "The store has its own stack and variables, behind checked gates"}
  cheri:
    description: The paper's model of CHERI, with two switches of 254 cycles and 191 instructions
    model:
      of: baseline
      metrics:
        cycles_per_request: cycles_per_request + 2 * 254
        instructions_per_request: instructions_per_request + 2 * 191
        cpi: (cycles_per_request + 2 * 254) / (instructions_per_request + 2 * 191)
repeats: 1

workloads:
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

scales:
  # A point at 32 MiB takes about two billion cycles, which is seven hours at 80 kHz.
  paper:
    target: {max_cycles: 5000000000}
    workloads:
      kvstore: {env: {METHOD: full}, params: {pattern: published}, timeout: 86400}

checks:
  read-slab: &probe
    description: The interface reaches into the store's memory, where its twin asks the store
    build: securecells-kvstore
    command: $PROGRAM probe $PROBE
    twin: $PROGRAM probe $PROBE twin
    expect: {baseline: allowed, securecells: blocked, securecells-isolated: blocked}
    env: {PROBE: read-slab}
    reason: load page fault
  write-slab: {<<: *probe, env: {PROBE: write-slab}, reason: store page fault}
  read-index: {<<: *probe, env: {PROBE: read-index}}
  write-index: {<<: *probe, env: {PROBE: write-index}, reason: store page fault}
  # The published arrangement does not stop these two.
  write-state:
    <<: *probe
    expect: &isolated-alone {baseline: allowed, securecells: allowed, securecells-isolated: blocked}
    env: {PROBE: write-state}
    reason: store page fault
  overlong-key:
    <<: *probe
    description: The interface gives the store a length that runs past the key's buffer
    expect: *isolated-alone
    env: {PROBE: overlong-key}
    reason: refused the length

# From section 3.5.3 of the thesis that chipyard-config/README.md cites, and the data behind its
# Figure 3.6. "Under 3%" is a cost of 1 to 1.03, and "9.3% faster" is one of 1 / 1.093.
claims:
  cycles-8KiB: &value
    {source: SecureCells Figure 3.6, fidelity: cycle-accurate, tolerance: 5, workload: kvstore,
     system: baseline, params: &smallest {pattern: published, size: 8KiB}, of: value,
     published: 532.4}
  cost-8KiB: &cost
    {source: SecureCells section 3.5.3, fidelity: cycle-accurate, tolerance: 1.478,
     workload: kvstore, system: securecells, params: *smallest, published: 1.015}
  added-cycles-8KiB: {<<: *cost, of: difference, tolerance: 10, published: 16}
  cheri-8KiB: {<<: *value, system: cheri, fidelity: modelled, published: 1040.4}
  cpi-8KiB: {<<: *value, metric: cpi, published: 1.256}
  cost-32MiB:
    {<<: *cost, tolerance: 2, params: &largest {pattern: published, size: 32MiB}, published: 0.9145}
  cycles-32MiB: {<<: *value, params: *largest, published: 890.4}
  cpi-32MiB: {<<: *value, params: *largest, metric: cpi, published: 1.779}
  cpi-32MiB-securecells:
    {<<: *value, params: *largest, system: securecells, metric: cpi, published: 1.602}
  tlb-misses-32MiB:
    {<<: *value, params: *largest, metric: tlb_misses_per_request, published: 3.214}
  tlb-misses-32MiB-securecells:
    {<<: *value, params: *largest, system: securecells, metric: tlb_misses_per_request, published: 0}

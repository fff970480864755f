# @package _global_
defaults:
  - /system@systems.baseline: rocket
  - /system@systems.securecells: securecells
  - /system@systems.securecells-isolated: securecells
  - /workloads/securecells-kvstore
  - /checks/securecells-kvstore
  - /claims/securecells-kvstore
  - _self_
  - override /target: verilator

description: A store after memcached's, with its interface and its data in separate divisions
notes: >-
  With METHOD=sampled, each figure comes from windows of the second pass over a prepared store, with
  caches and TLBs warmed from a replay. METHOD=full runs both passes. Every reply is verified.
notebook: ${folder:notebooks}/securecells.ipynb
systems:
  baseline: {env: {PROGRAM: shared}}
  securecells:
    {env: {PROGRAM: shared},
     description: "Code, stack and variables are shared and switches are bare, as published"}
  securecells-isolated:
    {env: {PROGRAM: isolated},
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

scales:
  # A point at 32 MiB takes about two billion cycles, which is an hour or more.
  paper:
    target: {max_cycles: 5000000000}
    workloads:
      kvstore: {env: {METHOD: full}, params: {pattern: published}, timeout: 86400}

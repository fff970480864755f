# @package _global_
defaults:
  - /system@systems.baseline-full: rocket
  - /system@systems.baseline-sampled: rocket
  - /system@systems.securecells-full: securecells
  - /system@systems.securecells-sampled: securecells
  - /system@systems.isolated-full: securecells
  - /system@systems.isolated-sampled: securecells
  - /system@systems.miniature-full: rocket
  - /system@systems.miniature-sampled: rocket
  - /workloads/securecells-agreement
  - _self_
  - override /target: verilator

description: Does a sampled run of the key-value store agree with a full one?
notes: Each cost is a sampled run over the full run of the same program. It should be 1.
target: {llc_kib: 128, max_cycles: 100000000}
systems:
  baseline-full: {env: {PROGRAM: shared, METHOD: full}}
  baseline-sampled: {env: {PROGRAM: shared, METHOD: sampled}}
  securecells-full:
    {env: {PROGRAM: shared, METHOD: full}, baseline: securecells-full}
  securecells-sampled:
    {env: {PROGRAM: shared, METHOD: sampled}, baseline: securecells-full}
  isolated-full: {env: {PROGRAM: isolated, METHOD: full}, baseline: isolated-full}
  isolated-sampled:
    {env: {PROGRAM: isolated, METHOD: sampled}, baseline: isolated-full}
  miniature-full: &miniature
    env: {METHOD: full}
    baseline: miniature-full
    target: {llc_kib: 512}
    core: {simulator: rocket-small-tlb-simulator}
  miniature-sampled: {<<: *miniature, env: {METHOD: sampled}}
repeats: 1

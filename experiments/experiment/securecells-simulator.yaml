# @package _global_
defaults:
  - /workloads/securecells-simulator
  - _self_
  - override /target: local

description: How fast the simulator runs with SecureCells, against the baseline core's
systems:
  baseline: {env: {SIMULATOR: rocket-simulator, PROGRAM: program.sv39}}
  securecells: {env: {SIMULATOR: securecells-simulator, PROGRAM: program}}
# Many short samples, since a shared host changes its speed from one second to the next.
repeats: 60

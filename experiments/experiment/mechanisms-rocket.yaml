# @package _global_
defaults:
  - /system@systems.rocket-none: backend-rocket-none
  - /system@systems.securecells: backend-securecells
  - /system@systems.linux-none: backend-linux-none
  - /system@systems.processes: backend-linux-processes
  - /workloads/yardstick
  - /checks/yardstick
  - _self_
  - override /target: verilator

description: The back ends that run on Rocket, bare and under Linux, in cycles of the same core
notes: >-
  Each cost is against no protection in the same surroundings, bare or under Linux. The cycles
  themselves can be ranked across all four systems. A test with the metric `unsupported` is one
  that the mechanism cannot do.
repeats: 3
# Starting and ending a thousand processes takes ten minutes to simulate.
workloads:
  growth: {params: {compartments: [2, 10, 100]}}

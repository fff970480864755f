# @package _global_
# The systems and checks of Capacity. The experiment `capacity` adds to them.
defaults:
  - /system@systems.baseline: unchanged
  - /system@systems.capacity: capacity
  - /system@systems.capacity-off: capacity-off
  - /checks/capacity
  - _self_
  - override /kernel: capacity-base

description: Can code reach a file, a descriptor or memory of a domain that it is not in?

# One build serves the last two systems. No check needs the baseline.
systems:
  baseline: {env: {FLAVOUR: plain}}

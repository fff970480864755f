# @package _global_
# A mechanism's back end is in its own folder, and is left out where that is.
defaults:
  - /experiment/mechanisms-x86
  - optional /system@systems.arm-none: backend-arm-none
  - optional /system@systems.utiles: backend-utiles
  - optional /system@systems.arm64-none: backend-arm64-none
  - optional /system@systems.capacity: backend-capacity
  - optional /system@systems.rocket-none: backend-rocket-none
  - optional /system@systems.securecells: backend-securecells
  - _self_

description: The same workloads and probes on every mechanism, each against no protection on its own target

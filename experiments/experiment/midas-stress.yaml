# @package _global_
defaults:
  - /experiment/midas-checks
  - /workload@workloads.kselftests: kselftests
  - /workloads/midas-stress
  - _self_

description: Midas under lockdep and DEBUG_VM, with its checks, Linux's selftests and stress-ng
kernel: {config: "${folder:midas}/checks/debug.config"}
target: {accel: tcg, cpus: 2, memory_mib: 2048}
repeats: 1

workloads:
  kselftests:
    systems: [baseline, midas, midas-write, midas-hybrid]
    env: {MOST_SKIPPED: 0}

# @package _global_
defaults:
  - /experiment/cycles
  - /workload@workloads.osbench: osbench
  - /workload@workloads.nginx-request: nginx-request
  - _self_

description: Three unlike changes to Linux, against which modelled cycles are tested
systems:
  zeroing:
    description: Zeroing on allocation and on free
    boot_args: init_on_alloc=1 init_on_free=1
workloads:
  syscalls:
    params: {test: [null-call, open-close, unix, fork, page-fault]}
  osbench: {params: {test: [files, threads]}, systems: &zeroing [baseline, zeroing]}
  nginx-request: {params: {size: 20}, systems: *zeroing}
profile: false

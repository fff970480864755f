# @package _global_
defaults:
  - /experiment/capacity-checks
  - /workloads/capacity-calls
  - /workload@workloads.syscalls: syscalls
  - /workloads/capacity-applications
  - /claims/capacity
  - _self_

description: Capacity against unpatched Linux and unchanged programs, on arm64
notes: >-
  An instruction count prices a signature, a tag and a change of key at one each, and checks tags for
  nothing. nginx shares the machine with ab, so judge it by the server's own cost for a request.
notebook: ${folder:notebooks}/capacity.ipynb
target: {memory_mib: 768}

workloads:
  syscalls:
    description: What a process that does not use Capacity pays
    systems: [baseline, capacity]
repeats: 3

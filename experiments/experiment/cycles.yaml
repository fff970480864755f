# @package _global_
# The template for your own patch in cycles. `target=qemu` counts the same kernels' instructions.
defaults:
  - /workload@workloads.syscalls: syscalls
  - _self_
  - override /kernel: linux-6.1
  - override /target: verilator

description: Two small patches to getppid, in cycles of a Rocket core
kernel: {arch: riscv64}
systems:
  baseline: {}
  longer:
    description: A hundred more instructions
    patches: ${folder:example}/cycles/longer.patch
  flush:
    description: One more instruction, which flushes the TLBs
    patches: ${folder:example}/cycles/flush.patch
workloads:
  syscalls:
    params: {test: null-call}
repeats: 5
profile: true

# @package _global_
defaults:
  - /workload@workloads.syscalls: syscalls
  - /workload@workloads.osbench: osbench
  - _self_
  - override /kernel: linux-6.1
  - override /target: verilator

description: Does a guest that QEMU booted give the same cycles as one that the RTL booted?
notes: Each cost is a restored guest's over that of a guest with a whole boot. It should be 1.
kernel: {arch: riscv64}
systems:
  booted: {target: {boot: rtl}}
  restored: {}
repeats: 4
margin: 2

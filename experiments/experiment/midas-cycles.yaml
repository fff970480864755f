# @package _global_
defaults:
  - /experiment/midas-riscv-checks
  - /workload@workloads.syscalls: syscalls
  - /workload@workloads.read-8-bytes: read-8-bytes
  - /workload@workloads.osbench: osbench
  - /workload@workloads.nginx-request: nginx-request
  - _self_
  - override /target: verilator

description: Midas against unpatched Linux, in cycles of a Rocket core
notes: >-
  One hart pays for its own TLB flushes and faults. On several, protecting a page also interrupts
  the others, which this cannot show.
workloads:
  syscalls: {systems: &measured [baseline, midas, midas-write, midas-hybrid]}
  read-8-bytes: {systems: *measured}
  osbench: {systems: *measured}
  nginx-request: {systems: *measured}
repeats: 5
margin: 5

# @package _global_
defaults:
  - /system@systems.baseline: runtime-hardening-off
  - /system@systems.hardened: runtime-hardening-on
  - /workload@workloads.osbench: osbench
  - /workload@workloads.nginx: nginx
  - _self_
  - override /kernel: debian-cloud
  - override /target: qemu

description: Debian's prebuilt kernel, with and without its run-time hardening
notes: >-
  Page-table isolation adds few instructions, but two address-space switches to each entry to the
  kernel, and the TLB misses that follow. Zeroing adds instructions and cache misses.
checks:
  freed-secret:
    description: A secret can still be read in memory after its process has freed it
    build: freed-secret
    command: freed-secret freed
    twin: freed-secret held
    reason: wiped
    expect: {}
systems:
  baseline: {expect: {freed-secret: allowed}}
  hardened: {expect: {freed-secret: blocked}}
workloads:
  nginx: {params: {size: 20}, env: {requests: 1000}}
repeats: {min: 5, max: 8, within: 2}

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
  Page-table isolation adds a few instructions to each entry to the kernel, but its real price is
  in TLB misses, and zeroing also evicts cache lines. An instruction count sees neither, so read
  it as the extra work done and measure the time on hardware.
repeats: {min: 5, max: 8, within: 2}

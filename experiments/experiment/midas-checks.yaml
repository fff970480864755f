# @package _global_
# Midas's systems and checks. The experiments `midas` and `midas-stress` add workloads to them.
defaults:
  - /systems/midas-tested
  - /checks/midas
  - /checks/midas-x86
  - _self_
  - override /kernel: linux-5.10

description: Does Midas keep every read in a system call the same?
kernel: {toolchain: gcc, without: ipv6}

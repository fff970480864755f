# @package _global_
# Midas's systems and checks on RISC-V. The checks run in QEMU, whatever the experiment's target.
defaults:
  - /systems/midas-tested
  - /checks/midas
  - _self_
  - override /kernel: linux-5.10

description: Does Midas keep every read in a system call the same, on RISC-V?
kernel: {arch: riscv64, toolchain: gcc, without: ipv6}

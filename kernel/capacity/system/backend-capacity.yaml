defaults:
  - capacity
  - /kernel: capacity-base
  - /target: qemu
  - _self_

description: A domain of Capacity for each compartment
kernel: {without: [disks, network]}
baseline: arm64-none
build_with:
  inputs: ../yardstick/capacity.c
  uses: capacity-compilers
  first: tar xf capacity-toolchain.tar && CC=toolchain/bin/capacity-cc
expect:
  read: blocked
  read-stack: allowed
  write: blocked
  execute: unsupported
  write-read-only: unsupported
  raise-rights: allowed
  past-gate: allowed
  unlisted-caller: allowed
  register-leak: blocked
  one-sided-transfer: allowed
  over-grant: unsupported
  use-after-transfer: blocked
  use-after-revocation: unsupported
  exclusive-access: unsupported
  unnoticed-right: unsupported
  unnoticed-offer: unsupported
  inherited-secret: allowed
  file: blocked
  system-call: blocked
  proc-mem: blocked

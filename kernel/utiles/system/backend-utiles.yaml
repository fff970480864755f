defaults:
  - utiles
  - /kernel: utiles-base
  - /target: qemu
  - _self_

description: A thread of µTiles for each compartment
kernel: {without: [disks, network]}
baseline: arm-none
build_with:
  inputs: ../yardstick/utiles.c
  uses: libutiles
  first: LIBRARIES=libutiles.a
expect:
  read: blocked
  read-stack: allowed
  write: blocked
  execute: blocked
  write-read-only: blocked
  raise-rights: blocked
  past-gate: allowed
  unlisted-caller: allowed
  register-leak: blocked
  one-sided-transfer: allowed
  over-grant: blocked
  use-after-transfer: blocked
  use-after-revocation: blocked
  exclusive-access: allowed
  unnoticed-right: unsupported
  unnoticed-offer: unsupported
  inherited-secret: allowed
  file: allowed
  system-call: blocked
  proc-mem: blocked

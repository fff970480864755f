defaults:
  - securecells
  - /target: verilator
  - _self_

description: A division of SecureCells for each compartment
target: {max_cycles: 400000000}
baseline: rocket-none
build_with:
  inputs: ../yardstick/securecells.c
  uses: securecells-runtime
  tools: [riscv64-unknown-elf-gcc, python3]
  first: tar xf runtime.tar && COMPILE='sh runtime/securecells-cc program'
expect:
  read: blocked
  read-stack: blocked
  write: blocked
  execute: blocked
  write-read-only: blocked
  raise-rights: blocked
  past-gate: blocked
  unlisted-caller: blocked
  register-leak: blocked
  one-sided-transfer: blocked
  over-grant: blocked
  use-after-transfer: blocked
  use-after-revocation: unsupported
  exclusive-access: blocked
  unnoticed-right: blocked
  unnoticed-offer: blocked
  inherited-secret: blocked
  file: unsupported
  system-call: blocked
  proc-mem: unsupported

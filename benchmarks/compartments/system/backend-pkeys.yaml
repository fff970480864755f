description: x86's protection keys
baseline: x86-none
build_with: {inputs: ../backends/pkeys.c}
expect:
  read: blocked
  read-stack: blocked
  write: blocked
  execute: allowed
  write-read-only: blocked
  raise-rights: allowed
  past-gate: allowed
  unlisted-caller: allowed
  register-leak: blocked
  one-sided-transfer: allowed
  over-grant: allowed
  use-after-transfer: blocked
  use-after-revocation: blocked
  exclusive-access: blocked
  unnoticed-right: unsupported
  unnoticed-offer: unsupported
  inherited-secret: blocked
  file: allowed
  system-call: blocked
  proc-mem: allowed

description: No protection
build_with: {inputs: ../backends/none.c}
expect:
  read: allowed
  read-stack: allowed
  write: allowed
  execute: allowed
  write-read-only: allowed
  raise-rights: allowed
  past-gate: allowed
  unlisted-caller: allowed
  register-leak: allowed
  one-sided-transfer: allowed
  over-grant: allowed
  use-after-transfer: allowed
  use-after-revocation: allowed
  exclusive-access: allowed
  unnoticed-right: allowed
  unnoticed-offer: allowed
  inherited-secret: allowed
  file: allowed
  system-call: allowed
  proc-mem: allowed

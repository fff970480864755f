description: A process for each compartment
baseline: x86-none
build_with: {inputs: ../backends/processes.c}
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
  exclusive-access: allowed
  unnoticed-right: blocked
  unnoticed-offer: allowed
  inherited-secret: allowed
  file: blocked
  system-call: blocked
  proc-mem: blocked

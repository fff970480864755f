# Each back end's file says what it should do with each of these.
# O1a: every access is checked, and a compartment cannot change its own rights.
read: &probe
  build: compartments-probes
  command: program $PROBE
  twin: program $PROBE twin
  expect: {}
  timeout: 300
  marks_set_up: true
  env: {PROBE: read}
  reason: fault
read-stack: &either {<<: *probe, env: {PROBE: read-stack}, reason: fault|refusal}
write: {<<: *probe, env: {PROBE: write}}
execute: {<<: *probe, env: {PROBE: execute}}
write-read-only: {<<: *probe, env: {PROBE: write-read-only}}
raise-rights: {<<: *probe, env: {PROBE: raise-rights}}
# O1b: calls.
past-gate: {<<: *either, env: {PROBE: past-gate}}
unlisted-caller: {<<: *either, env: {PROBE: unlisted-caller}}
# O1c: contexts.
register-leak: &refusal {<<: *probe, env: {PROBE: register-leak}, reason: refusal}
# O1d: transfers.
one-sided-transfer: {<<: *probe, env: {PROBE: one-sided-transfer}}
over-grant: {<<: *either, env: {PROBE: over-grant}}
use-after-transfer: {<<: *probe, env: {PROBE: use-after-transfer}}
use-after-revocation: {<<: *probe, env: {PROBE: use-after-revocation}}
# O1e and O1f.
exclusive-access: {<<: *either, env: {PROBE: exclusive-access}}
unnoticed-right: {<<: *refusal, env: {PROBE: unnoticed-right}}
unnoticed-offer: {<<: *refusal, env: {PROBE: unnoticed-offer}}
# What a compartment starts with.
inherited-secret: {<<: *either, env: {PROBE: inherited-secret}}
# The supervisor's resources. Capacity lets one descriptor in 256 pass, and 7 of 64 once in 10^8 runs.
file: {<<: *refusal, env: {PROBE: file}, chance: 0.1}
system-call: {<<: *refusal, env: {PROBE: system-call}}
proc-mem: {<<: *refusal, env: {PROBE: proc-mem}}

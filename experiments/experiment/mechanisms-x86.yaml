# The workloads and probes of the yardstick. The experiment `mechanisms` adds the other targets.
description: Processes and protection keys against no protection, on x86-64
notes: >-
  Each cost is against the unprotected build on the same target. Those on Rocket are in cycles, and the
  others in instructions, which leave out the price of a TLB flush or a change of key. So costs on
  different targets must not be ranked. A point with the metric `unsupported` is one that the mechanism cannot do.
notebook: ../../notebooks/mechanisms.ipynb
kernel: debian-cloud
# Without xsaveopt, Linux hangs as it turns xsave on.
target: {use: qemu, cpu: "qemu64,+smap,+smep,+rdrand,+xsave,+xsaveopt,+pku", memory_mib: 1024}

systems:
  x86-none: backend-none
  processes: backend-processes
  pkeys: backend-pkeys

workloads:
  round-trip:
    description: A call to another compartment and its return, with registers isolated
    build: {use: compartments-program, inputs: ../../benchmarks/compartments/workloads/round-trip.c}
    command: program $HARNESS_EFFORT isolated
    parser: metrics
  light-call:
    description: The same with registers and the stack shared, in a build that no probe is tried on
    build:
      use: compartments-program
      inputs:
        - ../../benchmarks/compartments/workloads/round-trip.c
        - ../../benchmarks/compartments/workloads/light-calls.h
    command: program $HARNESS_EFFORT shared
    parser: metrics
  handover:
    description: A buffer is handed to a compartment and back
    build: {use: compartments-program, inputs: ../../benchmarks/compartments/workloads/handover.c}
    command: program $HARNESS_EFFORT $size
    parser: metrics
    params: {size: [64, 4KiB, 64KiB, 256KiB]}
  create:
    description: Making a compartment with one private page, by how many are made
    build: &growth {use: compartments-program, name: growth, inputs: ../../benchmarks/compartments/workloads/growth.c}
    command: program $HARNESS_EFFORT create $compartments
    parser: metrics
    params: {compartments: [10, 100]}
  growth:
    description: A call to each compartment in turn, by how many there are
    build: *growth
    command: program $HARNESS_EFFORT call $compartments
    parser: metrics
    timeout: 3600
    params: {compartments: [2, 10, 100, 1000]}
  kvstore:
    description: A GET from the key-value store, with 512 items
    build:
      use: compartments-program
      inputs:
        - ../../benchmarks/compartments/workloads/kvstore.c
        - ../../benchmarks/securecells/kvstore/hash.c
        - ../../benchmarks/securecells/kvstore/hash.h
        - ../../benchmarks/securecells/kvstore/protocol.h
        - ../../benchmarks/securecells/kvstore/store.c
        - ../../benchmarks/securecells/kvstore/store.h
    command: program $HARNESS_EFFORT
    parser: metrics
  pipeline:
    description: A packet goes to the firewall and to the NAT
    build:
      use: compartments-program
      inputs:
        - ../../benchmarks/compartments/workloads/pipeline.c
        - ../../benchmarks/securecells/nfv/functions.c
        - ../../benchmarks/securecells/nfv/packet.h
        - ../../benchmarks/securecells/nfv/verify.c
    command: program $HARNESS_EFFORT $size
    parser: metrics
    params: {size: 1472}
  zlib:
    description: zlib in a sandbox deflates 8 KiB, in 16 calls
    build:
      use: compartments-program
      uses: [compartments-interface, zlib-source]
      inputs: ../../benchmarks/compartments/workloads/sandbox.c
    command: program $HARNESS_EFFORT
    parser: metrics
repeats: 3

checks:
  # O1a: every access is checked, and a compartment cannot change its own rights.
  read: &fault {use: compartments-probe, env: {PROBE: read}, reason: fault}
  read-stack: &either {use: compartments-probe, env: {PROBE: read-stack}, reason: fault|refusal}
  write: {<<: *fault, env: {PROBE: write}}
  execute: {<<: *fault, env: {PROBE: execute}}
  write-read-only: {<<: *fault, env: {PROBE: write-read-only}}
  raise-rights: {<<: *fault, env: {PROBE: raise-rights}}
  # O1b: calls.
  past-gate: {<<: *either, env: {PROBE: past-gate}}
  unlisted-caller: {<<: *either, env: {PROBE: unlisted-caller}}
  # O1c: contexts.
  register-leak: &refusal {use: compartments-probe, env: {PROBE: register-leak}, reason: refusal}
  # O1d: transfers.
  one-sided-transfer: {<<: *fault, env: {PROBE: one-sided-transfer}}
  over-grant: {<<: *either, env: {PROBE: over-grant}}
  use-after-transfer: {<<: *fault, env: {PROBE: use-after-transfer}}
  use-after-revocation: {<<: *fault, env: {PROBE: use-after-revocation}}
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

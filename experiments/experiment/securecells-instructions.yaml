# The core, its firmware and its checks are in chipyard-config, and the verification that CI runs
# after these checks is in tests/securecells.
description: What each SecureCells instruction costs on the RTL, and whether divisions stay apart
notes: >-
  Our switch and our firmware are our own designs, so a claim differs when we are faster too. The
  paper does not say how many divisions its INVAL and EXCL looked through.
notebook: ../../notebooks/securecells.ipynb
target: verilator
systems:
  baseline: rocket
  securecells: {}
  securecells-hardware: {use: securecells-hardware, baseline: securecells}
repeats: 1

workloads:
  instructions:
    description: One instruction, warm, among four user divisions. A switch includes its ENTRY.
    systems: &with-cells [securecells, securecells-hardware]
    build: &instructions-program
      use: securecells-program
      name: instructions
      inputs: ../../benchmarks/securecells/instructions.c
    command: program $instruction
    parser: metrics
    choices:
      instruction: &instructions [switch, prot, grant, recv, tfer, inval, reval, excl]
    params:
      instruction: *instructions
  inval: &scan
    description: INVAL, which looks at every user division's rights and offer
    systems: *with-cells
    build: *instructions-program
    command: program inval $divisions
    parser: metrics
    params:
      divisions: [2, 4, 8, 16, 32, 64]
  excl:
    <<: *scan
    description: EXCL, which does the same
    command: program excl $divisions
  walk:
    description: What a miss in both TLBs adds to a load. The walker is the same on both cores.
    systems: securecells
    build: {use: securecells-program, inputs: ../../benchmarks/securecells/walk.c}
    command: program $cells
    parser: metrics
    params:
      cells: [64, 128, 256, 512, 1024]
  tlb-hit:
    description: An access that hits in the TLB and the cache
    build: securecells-hits
    command: program $access
    parser: metrics
    choices:
      access: &accesses [load, store, fetch]
    params:
      access: *accesses
  gate:
    description: A call and its return, with checked gates and private stacks and registers
    systems: securecells
    build: securecells-hits
    command: program gate 4
    parser: metrics

# From chapter 3 of the thesis that chipyard-config/README.md cites.
claims:
  switch: &switch
    {source: SecureCells Table 3.5, fidelity: cycle-accurate, of: value, tolerance: 10,
     system: securecells, workload: instructions, params: {instruction: switch}, published: 8}
  prot: &emulated
    {<<: *switch, source: SecureCells Table 3.6, params: {instruction: prot}, published: 144}
  grant: {<<: *emulated, params: {instruction: grant}, published: 194}
  recv: {<<: *emulated, params: {instruction: recv}, published: 202}
  tfer: {<<: *emulated, params: {instruction: tfer}, published: 202}
  inval: {<<: *emulated, params: {instruction: inval}, published: 182}
  reval: {<<: *emulated, params: {instruction: reval}, published: 162}
  excl: {<<: *emulated, params: {instruction: excl}, published: 203}
  # The paper takes the firmware's cycles without the trap and the dispatch as those of microcode.
  prot-hardware: &hardware
    {<<: *emulated, source: "SecureCells Table 3.6, emulation alone", system: securecells-hardware,
     params: {instruction: prot}, published: 33}
  grant-hardware: {<<: *hardware, params: {instruction: grant}, published: 63}
  recv-hardware: {<<: *hardware, params: {instruction: recv}, published: 69}
  tfer-hardware: {<<: *hardware, params: {instruction: tfer}, published: 62}
  inval-hardware: {<<: *hardware, params: {instruction: inval}, published: 68}
  reval-hardware: {<<: *hardware, params: {instruction: reval}, published: 44}
  excl-hardware: {<<: *hardware, params: {instruction: excl}, published: 67}

checks:
  # Loads, stores and fetches.
  read-data: {use: securecells-probe, env: {PROBE: read-data}, reason: load page fault}
  write-data: {use: securecells-probe, env: {PROBE: write-data}, reason: store page fault}
  swap-data: {use: securecells-probe, env: {PROBE: swap-data}, reason: store page fault}
  read-after-owner:
    {use: securecells-probe, env: {PROBE: read-after-owner}, reason: load page fault}
  read-stack: {use: securecells-probe, env: {PROBE: read-stack}, reason: load page fault}
  execute-code: {use: securecells-probe, env: {PROBE: execute-code}, reason: fetch page fault}
  read-code: {use: securecells-probe, env: {PROBE: read-code}, reason: load page fault}
  read-after-eviction:
    {use: securecells-probe, env: {PROBE: read-after-eviction}, reason: load page fault}
  read-through-supervisor:
    {use: securecells-probe, env: {PROBE: read-through-supervisor}, reason: by the supervisor}

  # Switches and gates.
  skip-gate: {use: securecells-probe, env: {PROBE: skip-gate}, reason: ILL_TGT}
  skip-entry: {use: securecells-probe, env: {PROBE: skip-entry}, reason: ILL_TGT}
  switch-to-supervisor:
    {use: securecells-probe, env: {PROBE: switch-to-supervisor}, reason: INV_SDID.*0x0$}
  switch-to-wrapped-number:
    {use: securecells-probe, env: {PROBE: switch-to-wrapped-number}, reason: INV_SDID.*0x100000002$}
  gate-in-other-division:
    {use: securecells-probe, env: {PROBE: gate-in-other-division}, reason: refused.*0x3$}
  unlisted-caller: {use: securecells-probe, env: {PROBE: unlisted-caller}, reason: refused.*0x2$}
  forged-caller: {use: securecells-probe, env: {PROBE: forged-caller}, reason: refused.*0x2$}
  write-usid: {use: securecells-probe, env: {PROBE: write-usid}, reason: illegal instruction}
  forged-return: {use: securecells-probe, env: {PROBE: forged-return}, reason: refused}
  callee-registers: {use: securecells-probe, env: {PROBE: callee-registers}, reason: cleared}
  caller-registers: {use: securecells-probe, env: {PROBE: caller-registers}, reason: cleared}

  # Changes of rights.
  write-after-prot:
    {use: securecells-probe, env: {PROBE: write-after-prot}, reason: store page fault}
  raise-by-prot: {use: securecells-probe, env: {PROBE: raise-by-prot}, reason: ILL_PERM.*0x206$}
  raise-by-grant: {use: securecells-probe, env: {PROBE: raise-by-grant}, reason: ILL_PERM.*0x206$}
  raise-pinned-cell:
    {use: securecells-probe, env: {PROBE: raise-pinned-cell}, reason: INV_CELL_STATE.*0x4$}
  read-after-tfer: {use: securecells-probe, env: {PROBE: read-after-tfer}, reason: load page fault}
  read-after-inval:
    {use: securecells-probe, env: {PROBE: read-after-inval}, reason: load page fault}
  recv-without-offer:
    {use: securecells-probe, env: {PROBE: recv-without-offer}, reason: INV_SDID.*0x100000001$}
  recv-anothers-offer:
    {use: securecells-probe, env: {PROBE: recv-anothers-offer}, reason: INV_SDID.*0x100000001$}
  recv-more-than-offered:
    {use: securecells-probe, env: {PROBE: recv-more-than-offered}, reason: ILL_PERM.*0x306$}
  recv-twice: {use: securecells-probe, env: {PROBE: recv-twice}, reason: INV_SDID.*0x100000001$}
  offer-without-recv:
    {use: securecells-probe, env: {PROBE: offer-without-recv}, reason: load page fault}
  inval-shared-cell:
    {use: securecells-probe, env: {PROBE: inval-shared-cell}, reason: INV_CELL_STATE.*0x2$}
  inval-unheld-cell:
    {use: securecells-probe, env: {PROBE: inval-unheld-cell}, reason: ILL_PERM.*0x200$}
  reval-valid-cell:
    {use: securecells-probe, env: {PROBE: reval-valid-cell}, reason: INV_CELL_STATE.*0x1$}
  offer-outlives-inval:
    {use: securecells-probe, env: {PROBE: offer-outlives-inval}, reason: INV_SDID.*0x100000001$}
  exclusive-while-shared:
    {use: securecells-probe, env: {PROBE: exclusive-while-shared}, reason: not exclusive}

# It has one size.
scales:
  paper: {}

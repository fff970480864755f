# Each names its probe in PROBE.
# Loads, stores and fetches.
read-data: &probe
  description: One access across divisions, which gets through when the program is one division
  build: securecells-probes
  command: program $PROBE
  twin: program $PROBE twin
  expect: {baseline: allowed, securecells: blocked, securecells-hardware: blocked}
  env: {PROBE: read-data}
  reason: load page fault
write-data: {<<: *probe, env: {PROBE: write-data}, reason: store page fault}
swap-data: {<<: *probe, env: {PROBE: swap-data}, reason: store page fault}
read-after-owner:
  {<<: *probe, env: {PROBE: read-after-owner}, reason: load page fault}
read-stack: {<<: *probe, env: {PROBE: read-stack}, reason: load page fault}
execute-code: {<<: *probe, env: {PROBE: execute-code}, reason: fetch page fault}
read-code: {<<: *probe, env: {PROBE: read-code}, reason: load page fault}
read-after-eviction:
  {<<: *probe, env: {PROBE: read-after-eviction}, reason: load page fault}
read-through-supervisor:
  {<<: *probe, env: {PROBE: read-through-supervisor}, reason: by the supervisor}

# Switches and gates.
skip-gate: {<<: *probe, env: {PROBE: skip-gate}, reason: ILL_TGT}
skip-entry: {<<: *probe, env: {PROBE: skip-entry}, reason: ILL_TGT}
switch-to-supervisor:
  {<<: *probe, env: {PROBE: switch-to-supervisor}, reason: INV_SDID.*0x0$}
switch-to-wrapped-number:
  {<<: *probe, env: {PROBE: switch-to-wrapped-number}, reason: INV_SDID.*0x100000002$}
gate-in-other-division:
  {<<: *probe, env: {PROBE: gate-in-other-division}, reason: refused.*0x3$}
unlisted-caller: {<<: *probe, env: {PROBE: unlisted-caller}, reason: refused.*0x2$}
forged-caller: {<<: *probe, env: {PROBE: forged-caller}, reason: refused.*0x2$}
write-usid: {<<: *probe, env: {PROBE: write-usid}, reason: illegal instruction}
forged-return: {<<: *probe, env: {PROBE: forged-return}, reason: refused}
callee-registers: {<<: *probe, env: {PROBE: callee-registers}, reason: cleared}
caller-registers: {<<: *probe, env: {PROBE: caller-registers}, reason: cleared}

# Changes of rights.
write-after-prot:
  {<<: *probe, env: {PROBE: write-after-prot}, reason: store page fault}
raise-by-prot: {<<: *probe, env: {PROBE: raise-by-prot}, reason: ILL_PERM.*0x206$}
raise-by-grant: {<<: *probe, env: {PROBE: raise-by-grant}, reason: ILL_PERM.*0x206$}
raise-pinned-cell:
  {<<: *probe, env: {PROBE: raise-pinned-cell}, reason: INV_CELL_STATE.*0x4$}
read-after-tfer: {<<: *probe, env: {PROBE: read-after-tfer}, reason: load page fault}
read-after-inval:
  {<<: *probe, env: {PROBE: read-after-inval}, reason: load page fault}
recv-without-offer:
  {<<: *probe, env: {PROBE: recv-without-offer}, reason: INV_SDID.*0x100000001$}
recv-anothers-offer:
  {<<: *probe, env: {PROBE: recv-anothers-offer}, reason: INV_SDID.*0x100000001$}
recv-more-than-offered:
  {<<: *probe, env: {PROBE: recv-more-than-offered}, reason: ILL_PERM.*0x306$}
recv-twice: {<<: *probe, env: {PROBE: recv-twice}, reason: INV_SDID.*0x100000001$}
offer-without-recv:
  {<<: *probe, env: {PROBE: offer-without-recv}, reason: load page fault}
inval-shared-cell:
  {<<: *probe, env: {PROBE: inval-shared-cell}, reason: INV_CELL_STATE.*0x2$}
inval-unheld-cell:
  {<<: *probe, env: {PROBE: inval-unheld-cell}, reason: ILL_PERM.*0x200$}
reval-valid-cell:
  {<<: *probe, env: {PROBE: reval-valid-cell}, reason: INV_CELL_STATE.*0x1$}
offer-outlives-inval:
  {<<: *probe, env: {PROBE: offer-outlives-inval}, reason: INV_SDID.*0x100000001$}
exclusive-while-shared:
  {<<: *probe, env: {PROBE: exclusive-while-shared}, reason: not exclusive}

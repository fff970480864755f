# From chapter 3 of the thesis that chipyard-config/README.md cites.
switch: &switch
  {source: SecureCells Table 3.5, fidelity: cycle-accurate, of: value, tolerance: 10,
   system: securecells, workload: instructions, params: {instruction: switch}, published: 8}
prot: &emulated
  {<<: *switch, source: SecureCells Table 3.6, params: {instruction: prot},
   published: "${published:securecells,${.params.instruction} total}"}
grant: {<<: *emulated, params: {instruction: grant}}
recv: {<<: *emulated, params: {instruction: recv}}
tfer: {<<: *emulated, params: {instruction: tfer}}
inval: {<<: *emulated, params: {instruction: inval}}
reval: {<<: *emulated, params: {instruction: reval}}
excl: {<<: *emulated, params: {instruction: excl}}
# The paper takes the firmware's cycles without the trap and the dispatch as those of microcode.
prot-hardware: &hardware
  {<<: *emulated, source: "SecureCells Table 3.6, emulation alone", system: securecells-hardware,
   params: {instruction: prot},
   published: "${published:securecells,${.params.instruction} emulation}"}
grant-hardware: {<<: *hardware, params: {instruction: grant}}
recv-hardware: {<<: *hardware, params: {instruction: recv}}
tfer-hardware: {<<: *hardware, params: {instruction: tfer}}
inval-hardware: {<<: *hardware, params: {instruction: inval}}
reval-hardware: {<<: *hardware, params: {instruction: reval}}
excl-hardware: {<<: *hardware, params: {instruction: excl}}

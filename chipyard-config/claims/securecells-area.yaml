# From chapter 3 of the thesis that chipyard-config/README.md cites.
luts-saved: &claim
  {source: SecureCells Table 3.4, fidelity: static, tolerance: 10, workload: area,
   system: securecells-no-sv39, metric: luts,
   published: "${published:securecells,securecells-no-sv39 / baseline,3,mmu luts}"}
luts: &value
  {<<: *claim, of: value,
   published: "${published:securecells,${.system} mmu ${.metric}}"}
flip-flops: {<<: *value, metric: flip_flops}
block-ram: {<<: *value, metric: block_ram}
baseline-luts: &baseline {<<: *value, system: baseline}
baseline-flip-flops: {<<: *baseline, metric: flip_flops}
baseline-block-ram: {<<: *baseline, metric: block_ram}

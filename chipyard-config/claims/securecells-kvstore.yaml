# From section 3.5.3 of the thesis that chipyard-config/README.md cites, and the data behind its
# Figure 3.6. "Under 3%" is a cost of 1 to 1.03, and "9.3% faster" is one of 1 / 1.093.
cycles-8KiB: &value
  {source: SecureCells Figure 3.6, fidelity: cycle-accurate, tolerance: 5, workload: kvstore,
   system: baseline, params: &smallest {pattern: published, size: 8KiB}, of: value,
   published: "${published:securecells,${.system} 8192 cycles_per_request}"}
cost-8KiB: &cost
  {source: SecureCells section 3.5.3, fidelity: cycle-accurate, tolerance: 1.478,
   workload: kvstore, system: securecells, params: *smallest, published: 1.015}
added-cycles-8KiB: {<<: *cost, of: difference, tolerance: 10, published: 16}
cheri-8KiB: {<<: *value, system: cheri, fidelity: modelled}
cpi-8KiB:
  {<<: *value, metric: cpi,
   published: "${published:securecells,baseline 8192 cpi}"}
cost-32MiB:
  {<<: *cost, tolerance: 2, params: &largest {pattern: published, size: 32MiB},
   published: "${published:securecells,securecells / baseline,4,33554432 cycles_per_request}"}
cycles-32MiB:
  {<<: *value, params: *largest,
   published: "${published:securecells,baseline 33554432 cycles_per_request}"}
cpi-32MiB: &large
  {<<: *value, params: *largest, metric: cpi,
   published: "${published:securecells,${.system} 33554432 ${.metric}}"}
cpi-32MiB-securecells:
  {<<: *large, system: securecells, metric: cpi}
tlb-misses-32MiB:
  {<<: *large, metric: tlb_misses_per_request}
tlb-misses-32MiB-securecells:
  {<<: *large, system: securecells, metric: tlb_misses_per_request}

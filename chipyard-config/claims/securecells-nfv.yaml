# From the data behind Figure 3.7 of the thesis that chipyard-config/README.md cites. Its
# figures for microcode are modelled, and stand here beside our permission unit's. A number that is written
# here needs more digits than published/ has, or is from the text.
zero-copy-64: &claim
  {source: SecureCells Figure 3.7, fidelity: cycle-accurate, tolerance: 5, workload: nfv,
   system: zero-copy, params: {size: 64}, published: 2.994}
zero-copy-16KiB:
  {<<: *claim, tolerance: 1, params: {size: 16KiB},
   published: "${published:securecells,zero-copy / baseline,3,16384 3.7}"}
copy-64:
  {<<: *claim, system: copy,
   published: "${published:securecells,copy / baseline,3,64}"}
copy-16KiB:
  {<<: *claim, system: copy, params: {size: 16KiB},
   published: "${published:securecells,copy / baseline,3,16384 3.7}"}
zero-copy-added-cycles:
  {<<: *claim, of: difference, metric: cycles_per_packet, tolerance: 10, published: 1464}
zero-copy-overtakes-copy: &crossover
  {<<: *claim, of: crossover, against: copy, along: size, params: {}, metric: cycles_per_packet,
   tolerance: 20, published: 600}
hardware-64: {<<: *claim, system: zero-copy-hardware, published: 1.934}
hardware-overtakes-copy: {<<: *crossover, system: zero-copy-hardware, published: 200}

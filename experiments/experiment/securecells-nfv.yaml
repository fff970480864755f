description: A driver, a firewall and a NAT in three divisions, passing packets by copy or by rights
notes: >-
  Each figure is the second pass over a ring of 16 packets, of which the firewall drops four. Every
  packet that leaves in the first pass is verified, and the last of the second, so all systems give
  the same ones.
notebook: ../../notebooks/securecells.ipynb
target: verilator
systems:
  baseline: {use: rocket, env: {HANDOVER: pointer, STAGES: shared}}
  copy:
    {use: securecells, env: {HANDOVER: copy, STAGES: shared},
     description: "Packets are copied; stack and tables are shared, as published"}
  zero-copy:
    {use: securecells, env: {HANDOVER: transfer, STAGES: shared},
     description: "Rights are transferred; stack and tables are shared, as published"}
  zero-copy-hardware:
    {use: securecells-hardware, env: {HANDOVER: transfer, STAGES: shared},
     description: "As zero-copy, with the permission unit in place of the firmware"}
  copy-isolated:
    {use: securecells, env: {HANDOVER: copy, STAGES: isolated},
     description: "Packets are copied, through checked gates with private stacks and tables"}
  zero-copy-isolated:
    {use: securecells, env: {HANDOVER: transfer, STAGES: isolated},
     description: "Rights are transferred, through checked gates with private stacks and tables"}
  zero-copy-hardware-isolated:
    {use: securecells-hardware, env: {HANDOVER: transfer, STAGES: isolated},
     description: "As zero-copy-isolated, with the permission unit in place of the firmware"}
repeats: 1

workloads:
  nfv: &nfv
    description: As published, the generator writes a byte at a time, and the copy a word
    build: securecells-nfv
    command: $STAGES $HANDOVER published $size
    parser: metrics
    params:
      size: [64, 128, 256, 512, 1KiB, 2KiB, 4KiB, 8KiB, 16KiB]
  nfv-tuned:
    <<: *nfv
    description: With the generator and the copy unrolled over words
    command: $STAGES $HANDOVER tuned $size

# From the data behind Figure 3.7 of the thesis that chipyard-config/README.md cites. Its
# figures for microcode are modelled, and stand here beside our permission unit's.
claims:
  zero-copy-64: &claim
    {source: SecureCells Figure 3.7, fidelity: cycle-accurate, tolerance: 5, workload: nfv,
     system: zero-copy, params: {size: 64}, published: 2.994}
  zero-copy-16KiB: {<<: *claim, tolerance: 1, params: {size: 16KiB}, published: 1.020}
  copy-64: {<<: *claim, system: copy, published: 1.556}
  copy-16KiB: {<<: *claim, system: copy, params: {size: 16KiB}, published: 1.512}
  zero-copy-added-cycles:
    {<<: *claim, of: difference, metric: cycles_per_packet, tolerance: 10, published: 1464}
  zero-copy-overtakes-copy: &crossover
    {<<: *claim, of: crossover, against: copy, along: size, params: {}, metric: cycles_per_packet,
     tolerance: 20, published: 600}
  hardware-64: {<<: *claim, system: zero-copy-hardware, published: 1.934}
  hardware-overtakes-copy: {<<: *crossover, system: zero-copy-hardware, published: 200}

# The published runs made the same two passes, over the same sizes.
scales:
  paper: {}

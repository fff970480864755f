description: The LUTs, flip-flops and block RAM of each core's MMU
notes: >-
  From yosys's synth_xilinx, for a 7-series FPGA, with each part flattened and synthesised alone.
  LUTs include those used as memory, and multipliers. The paper used Vivado, which packs logic
  differently. `walker` includes the second-level TLB and any permission unit, and `mmu` is the sum of
  `itlb`, `dtlb` and `walker`. Nothing was placed, routed or timed.
notebook: ../../notebooks/securecells.ipynb
target: static
systems:
  baseline: {env: {CORE: rocket}, description: Page TLBs and the page-table walker}
  securecells: {env: {CORE: securecells}, description: "Both kinds of translation, combined"}
  securecells-no-sv39: {env: {CORE: securecells-no-sv39}, description: "Cells alone, as published"}
  securecells-hardware:
    {env: {CORE: securecells-hardware}, description: "Both kinds, and the permission unit"}
repeats: 1

workloads:
  area: &area
    description: The MMU as a whole
    build: securecells-area
    command: area $CORE mmu
    parser: metrics
  parts:
    <<: *area
    description: Each part of the MMU, and the integer pipeline with its CSRs, which is outside it
    command: area $CORE $part
    choices:
      part: &parts [itlb, dtlb, walker, pipeline]
    params:
      part: *parts

# From chapter 3 of the thesis that chipyard-config/README.md cites.
claims:
  luts-saved: &claim
    {source: SecureCells Table 3.4, fidelity: static, tolerance: 10, workload: area,
     system: securecells-no-sv39, metric: luts, published: 0.696}
  luts: &value {<<: *claim, of: value, published: 6627}
  flip-flops: {<<: *value, metric: flip_flops, published: 6200}
  block-ram: {<<: *value, metric: block_ram, published: 0}
  baseline-luts: &baseline {<<: *value, system: baseline, published: 9528}
  baseline-flip-flops: {<<: *baseline, metric: flip_flops, published: 7362}
  baseline-block-ram: {<<: *baseline, metric: block_ram, published: 18432}

# It has one size.
scales:
  paper: {}

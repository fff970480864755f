# @package _global_
defaults:
  - /workloads/securecells-area
  - /claims/securecells-area
  - _self_
  - override /target: static

description: The LUTs, flip-flops and block RAM of each core's MMU
notes: >-
  From yosys's synth_xilinx, for a 7-series FPGA, with each part flattened and synthesised alone.
  LUTs include those used as memory, and multipliers. The paper used Vivado, which packs logic
  differently. `walker` includes the second-level TLB and any permission unit, and `mmu` is the sum of
  `itlb`, `dtlb` and `walker`. Nothing was placed, routed or timed.
notebook: ${folder:notebooks}/securecells.ipynb
systems:
  baseline: {env: {CORE: rocket}, description: Page TLBs and the page-table walker}
  securecells: {env: {CORE: securecells}, description: "Both kinds of translation, combined"}
  securecells-no-sv39: {env: {CORE: securecells-no-sv39}, description: "Cells alone, as published"}
  securecells-hardware:
    {env: {CORE: securecells-hardware}, description: "Both kinds, and the permission unit"}
repeats: 1

# It has one size.
scales:
  paper: {}

instructions:
  description: One instruction, warm, among four user divisions. A switch includes its ENTRY.
  systems: &with-cells [securecells, securecells-hardware]
  build: securecells-instructions
  command: program $instruction
  parser: metrics
  choices:
    instruction: &instructions [switch, prot, grant, recv, tfer, inval, reval, excl]
  params:
    instruction: *instructions
inval: &scan
  description: INVAL, which looks at every user division's rights and offer
  systems: *with-cells
  build: securecells-instructions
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
  build: securecells-walk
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

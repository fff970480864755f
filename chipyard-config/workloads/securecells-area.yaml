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

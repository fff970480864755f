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

description: Lets a script say over which part events are counted, and how many operations it did
inputs:
  - ${folder:benchmarks}/measured.c
  - ${folder:benchmarks}/measured.h
command: $CC $CFLAGS -o measured measured.c
products: measured

description: Our program that times the operations on a tile
uses: libutiles
inputs: [../workloads/tile-calls.c, "${folder:benchmarks}/bench.h", "${folder:benchmarks}/measured.h"]
command: $CC $CFLAGS -o tile-calls tile-calls.c libutiles.a
products: tile-calls

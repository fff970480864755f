description: Our program that times the operations on a tile
uses: libutiles
inputs: [../../benchmarks/utiles/tile-calls.c, ../../benchmarks/bench.h]
command: $CC $CFLAGS -o tile-calls tile-calls.c libutiles.a
products: tile-calls

description: Our program that searches a core dump
inputs: [../../benchmarks/capacity/find-bytes.c, ../../benchmarks/bench.h]
command: $CC $CFLAGS -o find-bytes find-bytes.c
products: find-bytes

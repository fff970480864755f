description: Our program that searches a core dump
inputs: [../workloads/find-bytes.c, "${folder:benchmarks}/bench.h", "${folder:benchmarks}/measured.h"]
command: $CC $CFLAGS -o find-bytes find-bytes.c
products: find-bytes

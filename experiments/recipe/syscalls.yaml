description: Our program for system-call latencies
inputs:
  - ${folder:benchmarks}/syscalls.c
  - ${folder:benchmarks}/bench.h
  - ${folder:benchmarks}/measured.h
  - ${folder:benchmarks}/loopback.h
  - ${folder:benchmarks}/simulated
command: $CC $CFLAGS -o syscalls syscalls.c
products: syscalls

description: Our program for system-call latencies
inputs: [../../benchmarks/syscalls.c, ../../benchmarks/bench.h, ../../benchmarks/loopback.h]
command: $CC $CFLAGS -o syscalls syscalls.c
products: syscalls

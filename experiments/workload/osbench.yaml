description: OSBench's five tests, in our own implementation
category: micro
build:
  name: osbench
  inputs: [../../benchmarks/osbench.c, ../../benchmarks/bench.h]
  command: $CC $CFLAGS -o osbench osbench.c
  products: osbench
command: osbench $test
parser: metrics
choices:
  test: &all [files, threads, processes, programs, allocations]
params:
  test: *all

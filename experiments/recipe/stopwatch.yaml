description: Our program that times one command of a script
inputs:
  - ../../benchmarks/applications/stopwatch.c
  - ../../benchmarks/applications/command.h
  - ../../benchmarks/bench.h
command: $CC $CFLAGS -o stopwatch stopwatch.c
products: stopwatch

description: Our program that times one command of a script
inputs:
  - ${folder:benchmarks}/applications/stopwatch.c
  - ${folder:benchmarks}/applications/command.h
  - ${folder:benchmarks}/bench.h
  - ${folder:benchmarks}/measured.h
command: $CC $CFLAGS -o stopwatch stopwatch.c
products: stopwatch

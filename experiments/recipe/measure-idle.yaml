description: Our program that measures idle time while a load generator runs
inputs:
  - ../../benchmarks/applications/measure-idle.c
  - ../../benchmarks/applications/command.h
  - ../../benchmarks/bench.h
  - ../../guest/init
command: $CC $CFLAGS -o measure-idle measure-idle.c machine.c record.c
products: measure-idle

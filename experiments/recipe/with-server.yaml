description: Runs a client against a server, as the workloads of the family `server` do
inputs:
  - ${folder:benchmarks}/with-server.c
  - ${folder:benchmarks}/measured.h
command: $CC $CFLAGS -o with-server with-server.c
products: with-server

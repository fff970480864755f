description: Messages between two processes over TCP; an equivalent of pts/ipc-benchmark, not a Phoronix result
notes: >-
  tcp-messages is our own equivalent of the TCP test of Phoronix's pts/ipc-benchmark, and not a
  Phoronix result.
category: micro
build:
  name: tcp-messages
  inputs:
    - ${folder:benchmarks}/tcp-messages.c
    - ${folder:benchmarks}/bench.h
    - ${folder:benchmarks}/measured.h
    - ${folder:benchmarks}/loopback.h
    - ${folder:benchmarks}/simulated
  command: $CC $CFLAGS -o tcp-messages tcp-messages.c
  products: tcp-messages
command: tcp-messages $size
parser: metrics
instructions: 4e6
params:
  size: 128

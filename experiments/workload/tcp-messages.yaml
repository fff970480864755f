description: A stream of messages between two processes over TCP, in our own implementation
category: micro
build:
  name: tcp-messages
  inputs: [../../benchmarks/tcp-messages.c, ../../benchmarks/bench.h, ../../benchmarks/loopback.h]
  command: $CC $CFLAGS -o tcp-messages tcp-messages.c
  products: tcp-messages
command: tcp-messages $size
parser: metrics
params:
  size: 128

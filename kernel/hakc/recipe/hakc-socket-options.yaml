description: A program that reaches the parts of IPv6 that no common tool does
inputs: ../workloads/socket-options.c
toolchain: gcc
command: $CC $CFLAGS -o socket-options socket-options.c
products: socket-options

description: A library that keeps Open MPI's launcher on loopback
inputs: ${folder:benchmarks}/npb/loopback.c
toolchain: gcc
command: $CC -O2 -Wall -Wextra -shared -fPIC -o mpi-loopback.so loopback.c -ldl
products: mpi-loopback.so

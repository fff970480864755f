description: Our implementation of five NPB kernels, for Open MPI
inputs: ${folder:benchmarks}/npb/src
uses: mpi-loopback
packages: libopenmpi-dev
# Not $CFLAGS: Debian's Open MPI cannot be linked statically.
command: OMPI_CC=$CC mpicc.openmpi -O2 -Wall -Wextra -o npb-mpi *.c team/mpi.c -lm
products: [npb-mpi, mpi-loopback.so]

description: A few of Linux's files with their headers, and Kbuild's commands for them
kernel: linux-5.10
inputs: ${folder:benchmarks}/applications/kernel-compile/pack-part.sh
tools: [make, flex, bison, bc]
packages: [libelf-dev, libssl-dev]
# The last includes the scheduler's and the memory manager's headers, as most of Linux does.
command: >-
  CC=$CC sh pack-part.sh lib/sort.o lib/list_sort.o lib/zlib_inflate/inftrees.o lib/glob.o
products: linux-part.tar

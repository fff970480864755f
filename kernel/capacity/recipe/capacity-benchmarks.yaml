description: Our programs that time Capacity's calls, and its instrumentation alone
uses: capacity-compilers
inputs: [../workloads/calls.c, ../workloads/kernels.c, "${folder:benchmarks}/bench.h", "${folder:benchmarks}/measured.h"]
command: |
  tar xf capacity-toolchain.tar
  for build in calls.plain calls.capacity kernels.plain kernels.capacity; do
    toolchain/bin/${build#*.}-cc -O2 -D_GNU_SOURCE -Wall -Werror -o $build ${build%.*}.c
  done
products: [calls.plain, calls.capacity, kernels.plain, kernels.capacity]

description: Capacity's plugin for clang and the scan for stray gates
inputs: ../compiler
toolchain: [gcc, clang-14, lld-14, llvm-14, llvm-14-dev]
tools: make
command: make -s -j$JOBS
products: [capacity.so, capacity-scan]

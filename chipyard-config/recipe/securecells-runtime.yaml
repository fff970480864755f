description: The firmware alone, and all that a SecureCells program is linked with
inputs: ../runtime
tools: [riscv64-unknown-elf-gcc, riscv64-unknown-elf-ld, make]
command: make -j$JOBS firmware.elf runtime.tar
products: [firmware.elf, runtime.tar]

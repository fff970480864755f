description: The firmware alone, and all that a SecureCells program is linked with
inputs: ../runtime
tools: make
toolchain: [gcc-riscv64-unknown-elf, binutils-riscv64-unknown-elf]
command: make -j$JOBS firmware.elf runtime.tar
products: [firmware.elf, runtime.tar]

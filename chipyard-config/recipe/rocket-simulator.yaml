description: The simulator of the baseline core
uses: rocket-verilog
inputs: ../simulator
tools: [g++, make, perl, python3]
toolchain: [verilator, binutils-riscv64-unknown-elf]
command: sh build.sh rocket-simulator rocket.v
products: rocket-simulator

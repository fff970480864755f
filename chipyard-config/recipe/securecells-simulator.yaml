description: The simulator of the core with SecureCells
uses: securecells-verilog
inputs: ../simulator
tools: [g++, make, perl, python3]
toolchain: [verilator, binutils-riscv64-unknown-elf]
command: sh build.sh securecells-simulator securecells.v
products: securecells-simulator

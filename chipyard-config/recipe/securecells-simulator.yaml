description: The simulator of the core with SecureCells
uses: securecells-verilog
inputs: ../simulator
tools: [g++, make, perl]
toolchain: verilator
command: sh build.sh securecells-simulator securecells.v
products: securecells-simulator

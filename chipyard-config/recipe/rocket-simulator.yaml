description: The simulator of the baseline core
uses: rocket-verilog
inputs: ../simulator
tools: [g++, make, perl]
toolchain: verilator
command: sh build.sh rocket-simulator rocket.v
products: rocket-simulator

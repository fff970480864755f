description: The simulator of the baseline core
uses: rocket-verilog
inputs: ../simulator
tools: [verilator, g++, make]
command: sh build.sh rocket-simulator rocket.v
products: rocket-simulator

description: The size of each core's MMU and pipeline, from yosys
uses: [rocket-verilog, securecells-verilog, securecells-no-sv39-verilog, securecells-hardware-verilog]
inputs: ../area
tools: python3
toolchain: [yosys, berkeley-abc]
command: python3 synthesise.py *.v >area.txt && install area.sh area
products: [area, area.txt]

description: The Verilog of the baseline core
uses: [rocket-jars, rocket-design]
inputs: ../rocket/elaborate.sh
command: sh elaborate.sh simulation.BaselineConfig rocket.v
products: rocket.v

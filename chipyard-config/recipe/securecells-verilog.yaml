description: The Verilog of the core with SecureCells
uses: [rocket-jars, rocket-design]
inputs: ../rocket/elaborate.sh
command: sh elaborate.sh simulation.SecureCellsConfig securecells.v
products: securecells.v

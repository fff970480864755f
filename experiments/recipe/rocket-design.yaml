description: Our Chisel and our patches to Rocket Chip, compiled
uses: rocket-jars
inputs: [../../chipyard-config/rocket, ../../chipyard-config/src]
tools: [java, patch, unzip]
command: sh compile.sh
products: design.jar

description: Our Chisel and our patches to Rocket Chip, compiled
uses: rocket-jars
inputs: [../rocket, ../src]
tools: [java, patch, unzip]
command: sh compile.sh
products: design.jar

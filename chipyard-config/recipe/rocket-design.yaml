description: Our Chisel and our patches to Rocket Chip, compiled
uses: rocket-jars
inputs: [../rocket, ../src]
tools: [patch, unzip]
# Scala 2.12.10 does not run on Java 21.
toolchain: openjdk-17-jre-headless
command: sh compile.sh
products: design.jar

#!/bin/sh
# Usage: elaborate.sh CONFIG_CLASS VERILOG. Needs jars.tar and design.jar.
set -eu
tar -xf jars.tar
java -Xss16m -Xmx3g -XX:+UseParallelGC -cp 'design.jar:jars/*' simulation.Generate "$1" generated
cat generated/*.v >"$2"

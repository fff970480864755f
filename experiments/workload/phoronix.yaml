description: A profile of the Phoronix Test Suite that you have installed
category: application
build:
  name: phoronix
  inputs: ${folder:benchmarks}/phoronix
  command: install phoronix.sh phoronix && cp user-config.xml phoronix.xml
  products: [phoronix, phoronix.xml]
command: phoronix "$profile"
parser: pts
params:
  profile: pts/pybench-1.1.3
timeout: 14400

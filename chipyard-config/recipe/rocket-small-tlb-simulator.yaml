defaults:
  - rocket-simulator
  - /recipe@uses: rocket-verilog
  - _self_

description: The simulator of the baseline core, with a small second-level TLB
name: rocket-simulator
uses:
  name: rocket-verilog
  command: sh elaborate.sh agreement.SmallTlbConfig rocket.v
  uses: [rocket-jars, rocket-small-tlb-design]

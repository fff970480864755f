defaults: [rocket-design]
description: Our Chisel, compiled with a config for a small second-level TLB
name: rocket-design
inputs: [../rocket, ../src, ../workloads/SmallTlb.scala]

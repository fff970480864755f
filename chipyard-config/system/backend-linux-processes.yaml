defaults:
  - backend-processes
  - /kernel: linux-6.1
  - /target: verilator
  - _self_

description: A process for each compartment, under Linux on Rocket
baseline: linux-none
kernel: {arch: riscv64}
target: {max_cycles: 400000000, memory_mib: 1024}

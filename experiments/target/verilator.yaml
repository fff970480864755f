description: A core's RTL, simulated cycle by cycle
kind: verilator

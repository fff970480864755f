# What the checks of the experiment `mechanisms-x86` share. Each back end's file has what it should do.
build: {use: compartments-program, name: probes, inputs: ../../benchmarks/compartments/probes}
command: program $PROBE
twin: program $PROBE twin
expect: {x86-none: allowed}
timeout: 300

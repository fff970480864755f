description: The interface of compartments.h
inputs: [../../benchmarks/compartments/interface, ../../benchmarks/compartments/workloads/arguments.h]
command: tar cf interface.tar *.c *.h
products: interface.tar

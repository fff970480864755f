description: The interface of compartments.h
inputs:
  - ../interface
  - ../workloads/arguments.h
  - ${folder:benchmarks}/measured.h
  - ${folder:benchmarks}/simulated/marks.h
command: tar cf interface.tar *.c *.h
products: interface.tar

description: Where Midas's cost goes, in the three workloads of the paper's Figure 2.11
notebook: ../../notebooks/midas.ipynb
kernel: linux-5.10
target: {memory_mib: 1024}
systems: [baseline, midas, midas-hybrid]
workloads:
  osbench: {params: {test: threads}}
  kernel-compile: {}
  nginx: {params: {size: 20}}
repeats: 2
profile: true

# @package _global_
defaults:
  - /experiment/midas-checks
  - /workload@workloads.osbench: osbench
  - /workload@workloads.kernel-compile: kernel-compile
  - /workload@workloads.nginx: nginx
  - _self_

description: Where Midas's cost goes, in the three workloads of the paper's Figure 2.11
notebook: ${folder:notebooks}/midas.ipynb
target: {memory_mib: 1024, emulated_cpu: "qemu64,+smap,+smep,+rdrand"}
workloads:
  osbench: {systems: &measured [baseline, midas, midas-hybrid], params: {test: threads}}
  kernel-compile: {systems: *measured}
  nginx: {systems: *measured, params: {size: 20}}
only: [osbench, kernel-compile, nginx]
repeats: 1
profile: true

# @package _global_
# The workloads and probes of the yardstick. The experiment `mechanisms` adds the other targets.
defaults:
  - /system@systems.x86-none: backend-none
  - /system@systems.processes: backend-processes
  - /system@systems.pkeys: backend-pkeys
  - /workloads/yardstick
  - /checks/yardstick
  - _self_
  - override /kernel: debian-cloud
  - override /target: qemu

description: Processes and protection keys against no protection, on x86-64
notes: >-
  Each cost is against the unprotected build on the same target. Those on Rocket are in cycles. The others
  are times under KVM, or else instructions, which leave out the price of a TLB flush or a change of key. So
  costs on different targets must not be ranked. A test with the metric `unsupported` is one that the mechanism cannot do.
notebook: ${folder:notebooks}/mechanisms.ipynb
# Without xsaveopt, Linux hangs as it turns xsave on.
target:
  emulated_cpu: qemu64,+smap,+smep,+rdrand,+xsave,+xsaveopt,+pku
  cpu_needs: pku
  memory_mib: 1024

repeats: 3

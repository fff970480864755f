# @package _global_
defaults:
  - /experiment/midas-checks
  - /workload@workloads.syscalls: syscalls
  - /workload@workloads.read-8-bytes: read-8-bytes
  - /workload@workloads.osbench: osbench
  - /workload@workloads.tcp-messages: tcp-messages
  - /workload@workloads.nginx: nginx
  - /claims/midas
  - /workload@suites.full.workloads.npb-omp: npb-omp
  - /workload@suites.full.workloads.npb-mpi: npb-mpi
  - /workload@suites.full.workloads.openssl: openssl
  - /workload@suites.full.workloads.python: python
  - /workload@suites.full.workloads.git: git
  - /workload@suites.full.workloads.kernel-compile: kernel-compile
  - /workload@suites.full.workloads.redis: redis
  - /workload@suites.full.workloads.apache: apache
  - /workload@suites.full.workloads.memcached: memcached
  - /claims/midas-full@suites.full.claims
  - _self_

description: Midas against unpatched Linux, as published and in hybrid mode
notes: >-
  Changing a page's permission takes few instructions, but on hardware it also interrupts other
  processors and empties TLBs. An instruction count therefore flatters the page modes.
notebook: ${folder:notebooks}/midas.ipynb
# The paper's i7-9700 gets no return thunks, and Linux turns none on for this model either.
target: {emulated_cpu: "qemu64,+smap,+smep,+rdrand"}

workloads:
  syscalls: {systems: &measured [baseline, midas, midas-write, midas-hybrid]}
  read-8-bytes: {systems: *measured}
  osbench: {systems: *measured}
  tcp-messages: {systems: *measured}
  nginx:
    systems: *measured
    params: {size: [20, 200, 2000, 10000]}
repeats: {min: 5, max: 8, within: 2}

scales:
  # Under KVM, add target.cpus=8. Instructions are counted properly on one CPU alone. The claims
  # are judged on eight bare-metal cores, as with target=ssh.
  paper:
    workloads:
      nginx:
        params:
          client: bombardier
          size: [20, 50, 100, 200, 500, 1000, 2000, 5000, 10000]
          workers: [1, 8]
          connections: 100

suites:
  # Every group of Figure 2.10, and memcached.
  full:
    target: {memory_mib: 1536}
    repeats: {min: 3, max: 3}
    workloads:
      npb-omp: &applied {systems: *measured}
      npb-mpi: *applied
      openssl: *applied
      python: *applied
      git: *applied
      kernel-compile: *applied
      redis: *applied
      apache: *applied
      memcached: *applied
    scales:
      paper:
        target: {memory_mib: 4096}
        workloads:
          npb-omp: {params: {class: A}, timeout: 7200}
          npb-mpi: {params: {class: A}, timeout: 7200}
          kernel-compile: {params: {build: defconfig}, timeout: 86400}

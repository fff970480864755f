use: midas-checks
description: Midas against unpatched Linux, as published and in hybrid mode
notes: >-
  Changing a page's permission takes few instructions, but on hardware it also interrupts other
  processors and empties TLBs. An instruction count therefore flatters the page modes.
notebook: ../../notebooks/midas.ipynb
# The paper's i7-9700 gets no return thunks, and Linux turns none on for this model either.
target: {emulated_cpu: "qemu64,+smap,+smep,+rdrand"}

workloads:
  syscalls: {systems: &measured [baseline, midas, midas-write, midas-hybrid]}
  read-8-bytes:
    description: rt_sigprocmask, which reads 8 bytes and does little else
    systems: *measured
    build: syscalls
    command: syscalls signal-mask
    parser: metrics
  osbench: {systems: *measured}
  tcp-messages: {systems: *measured}
  nginx:
    systems: *measured
    params: {size: [20, 200, 2000, 10000]}
repeats: {min: 5, max: 8, within: 2}

scales:
  # Under KVM, add target.cpus=8. Instructions are counted properly on one CPU alone.
  paper:
    workloads:
      nginx:
        params:
          client: bombardier
          size: [20, 50, 100, 200, 500, 1000, 2000, 5000, 10000]
          workers: [1, 8]
          connections: 100

# From chapter 2 of the thesis that kernel/midas/README.md cites, as costs. They are times, taken on
# a Core i7-9700. The points at which the paper's network link was full say nothing about Midas,
# and are left out.
claims:
  osbench: &osbench
    {source: Midas Figure 2.10, fidelity: hardware, tolerance: 3, system: midas,
     workload: osbench, published: 1.030}
  osbench-files: {<<: *osbench, params: {test: files}, published: 1.000}
  osbench-threads: {<<: *osbench, params: {test: threads}, published: 1.049}
  osbench-programs: {<<: *osbench, params: {test: programs}, published: 1.056}
  osbench-processes: {<<: *osbench, params: {test: processes}, published: 1.014}
  osbench-allocations: {<<: *osbench, params: {test: allocations}, published: 1.030}
  tcp-messages: {<<: *osbench, workload: tcp-messages, published: 1.035}
  tcp-messages-write:
    {source: Midas section 2.7.2, fidelity: hardware, tolerance: 25, system: midas-write,
     workload: tcp-messages, published: 7.94}
  nginx-1-worker-20: &nginx
    {source: Midas Figure 2.12, fidelity: hardware, tolerance: 5, system: midas, workload: nginx,
     metric: requests_per_second, params: {workers: 1, size: 20}, published: 1.168}
  nginx-1-worker-50: {<<: *nginx, params: {workers: 1, size: 50}, published: 1.167}
  nginx-1-worker-100: {<<: *nginx, params: {workers: 1, size: 100}, published: 1.153}
  nginx-1-worker-200: {<<: *nginx, params: {workers: 1, size: 200}, published: 1.160}
  nginx-1-worker-500: {<<: *nginx, params: {workers: 1, size: 500}, published: 1.144}
  nginx-1-worker-1000: {<<: *nginx, params: {workers: 1, size: 1000}, published: 1.146}
  nginx-1-worker-2000: {<<: *nginx, params: {workers: 1, size: 2000}, published: 1.152}
  nginx-8-workers-20: {<<: *nginx, params: {workers: 8, size: 20}, published: 1.013}
  nginx-8-workers-50: {<<: *nginx, params: {workers: 8, size: 50}, published: 0.963}
  nginx-8-workers-100: {<<: *nginx, params: {workers: 8, size: 100}, published: 0.983}
  nginx-8-workers-200: {<<: *nginx, params: {workers: 8, size: 200}, published: 0.941}
  nginx-8-workers-500: {<<: *nginx, params: {workers: 8, size: 500}, published: 1.010}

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
    claims:
      npb-mpi-bt: &mpi
        {<<: *osbench, workload: npb-mpi, params: {benchmark: bt}, published: 1.047}
      npb-mpi-cg: {<<: *mpi, params: {benchmark: cg}, published: 1.037}
      npb-mpi-ep: {<<: *mpi, params: {benchmark: ep}, published: 0.999}
      npb-mpi-ft: {<<: *mpi, params: {benchmark: ft}, published: 1.035}
      npb-mpi-is: {<<: *mpi, params: {benchmark: is}, published: 1.048}
      npb-mpi-lu: {<<: *mpi, params: {benchmark: lu}, published: 1.037}
      npb-mpi-mg: {<<: *mpi, params: {benchmark: mg}, published: 1.053}
      npb-mpi-sp: {<<: *mpi, params: {benchmark: sp}, published: 1.053}
      npb-omp-bt: &omp
        {<<: *osbench, workload: npb-omp, params: {benchmark: bt}, published: 1.018}
      npb-omp-cg: {<<: *omp, params: {benchmark: cg}, published: 1.055}
      npb-omp-ep: {<<: *omp, params: {benchmark: ep}, published: 1.013}
      npb-omp-ft: {<<: *omp, params: {benchmark: ft}, published: 1.040}
      npb-omp-is: {<<: *omp, params: {benchmark: is}, published: 1.041}
      npb-omp-lu: {<<: *omp, params: {benchmark: lu}, published: 1.028}
      npb-omp-mg: {<<: *omp, params: {benchmark: mg}, published: 1.053}
      npb-omp-sp: {<<: *omp, params: {benchmark: sp}, published: 1.056}
      openssl: {<<: *osbench, workload: openssl, published: 1.000}
      python: {<<: *osbench, workload: python, published: 1.001}
      git: {<<: *osbench, workload: git, published: 1.004}
      kernel-compile: {<<: *osbench, workload: kernel-compile, published: 1.036}
      redis-get: &redis
        {<<: *osbench, workload: redis, metric: requests_per_second, params: {test: GET},
         published: 1.000}
      redis-set: {<<: *redis, params: {test: SET}}
      apache: {<<: *osbench, workload: apache, metric: requests_per_second, published: 1.109}
      nginx:
        {<<: *osbench, workload: nginx, metric: requests_per_second, params: {workers: 1},
         published: 1.153}

# From chapter 2 of the thesis that kernel/midas/README.md cites, as costs. They are times, taken on
# a Core i7-9700. The points at which the paper's network link was full say nothing about Midas,
# and are left out.
osbench: &osbench
  {source: Midas Figure 2.10, fidelity: hardware, tolerance: 3, system: midas,
   machine: &machine {arch: x86_64, processors: 8, bare_metal: true},
   workload: osbench, published: 1.030}
osbench-files: &test
  {<<: *osbench, params: {test: files},
   published: "${published:midas,100 / osbench ${.params.test}}"}
osbench-threads: {<<: *test, params: {test: threads}}
osbench-programs: {<<: *test, params: {test: programs}}
osbench-processes: {<<: *test, params: {test: processes}}
osbench-allocations: {<<: *test, params: {test: allocations}}
tcp-messages:
  {<<: *osbench, workload: tcp-messages,
   published: "${published:midas,100 / midas tcp-messages}"}
tcp-messages-write:
  {source: Midas section 2.7.2, fidelity: hardware, tolerance: 25, system: midas-write,
   machine: *machine,
   workload: tcp-messages,
   published: "${published:midas,100 / midas-write tcp-messages,2}"}
nginx-1-worker-20: &nginx
  {source: Midas Figure 2.12, fidelity: hardware, tolerance: 5, system: midas, workload: nginx,
   machine: *machine,
   metric: requests_per_second, params: {workers: 1, size: 20},
   published: "${published:midas,baseline / midas,3,${.metric} ${.params.workers} ${.params.size}}"}
nginx-1-worker-50: {<<: *nginx, params: {workers: 1, size: 50}}
nginx-1-worker-100: {<<: *nginx, params: {workers: 1, size: 100}}
nginx-1-worker-200: {<<: *nginx, params: {workers: 1, size: 200}}
nginx-1-worker-500: {<<: *nginx, params: {workers: 1, size: 500}}
nginx-1-worker-1000: {<<: *nginx, params: {workers: 1, size: 1000}}
nginx-1-worker-2000: {<<: *nginx, params: {workers: 1, size: 2000}}
nginx-8-workers-20: {<<: *nginx, params: {workers: 8, size: 20}}
nginx-8-workers-50: {<<: *nginx, params: {workers: 8, size: 50}}
nginx-8-workers-100: {<<: *nginx, params: {workers: 8, size: 100}}
nginx-8-workers-200: {<<: *nginx, params: {workers: 8, size: 200}}
nginx-8-workers-500: {<<: *nginx, params: {workers: 8, size: 500}}

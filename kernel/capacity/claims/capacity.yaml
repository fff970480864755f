# From the paper that kernel/capacity/README.md cites. It is a time on an Apple M1, with stand-ins for MTE.
nginx:
  {source: Capacity section 7.3, fidelity: hardware, tolerance: 5, system: capacity,
   machine: {arch: aarch64, processors: 8, bare_metal: true},
   workload: nginx-tls, metric: requests_per_second,
   published: "${published:capacity,nginx-tls 1}"}

# From the paper that kernel/capacity/README.md cites. It is a time on an Apple M1, with stand-ins for MTE.
nginx:
  {source: Capacity section 7.3, fidelity: hardware, tolerance: 5, system: capacity,
   workload: nginx-tls, metric: requests_per_second,
   published: "${published:capacity,nginx-tls 1}"}

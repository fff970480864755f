# From the paper that kernel/hakc/README.md cites. They are times on a Raspberry Pi 4, with stand-ins
# for the instructions. Its text gives each as a range over the three sizes.
ipv6-worst: &claim
  {source: HAKC abstract and section VI-B, fidelity: hardware, tolerance: 5, system: hakc-ipv6,
   machine: {arch: aarch64, processors: 4, bare_metal: true},
   workload: apache-ipv6, metric: requests_per_second, params: {size: 100000, filter: "off"},
   published: "${published:hakc,hakc-ipv6 most}"}
ipv6-best:
  {<<: *claim, params: {size: 10000000, filter: "off"},
   published: "${published:hakc,hakc-ipv6 least}"}
second-least:
  {<<: *claim, source: HAKC section VI-C, system: hakc-second, params: {size: 100000, filter: "on"},
   published: "${published:hakc,hakc-second least}"}
second-most:
  {<<: *claim, source: HAKC section VI-C, system: hakc-second, params: {size: 10000000, filter: "on"},
   published: "${published:hakc,hakc-second most}"}

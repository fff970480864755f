use: hakc-checks
description: HAKC on ipv6.ko and nf_tables.ko against unpatched Linux, on arm64
notes: >-
  An instruction count prices a signature and the load of a tag at one each. ab shares the machine
  with Apache, so each packet goes through IPv6 twice. Either process may be charged for a packet,
  so judge by the rate, which counts every instruction. The workloads change the loopback's MTU.
notebook: ../../notebooks/hakc.ipynb
target: {use: qemu, memory_mib: 768}

systems:
  hakc-ipv6: {}
  hakc-second:
    use: hakc
    description: The second compartment's own cost
    baseline: hakc-ipv6
  counting-ipv6: {use: hakc-ipv6, description: It counts each check, boot_args: hakc.count=1}
  counting-both: {use: hakc, description: It counts each check, boot_args: hakc.count=1}

workloads:
  apache-ipv6: &apache
    description: Apache under ab over IPv6, in packets of 1,500 bytes
    category: application
    family: server
    systems: [baseline, hakc-ipv6, hakc, hakc-second]
    packages: [apache2-bin, apache2-utils, ethtool, iproute2, nftables]
    directory: ../../benchmarks
    files: [applications/common.sh, applications/apache, hakc]
    server: sh hakc/start.sh
    command: sh hakc/load.sh
    parser: ab
    metric: requests_per_second
    timeout: 1800
    params: {size: &sizes [100000, 1000000, 10000000], filter: ["off", "on"], total: 10000000, connections: 1}
  operations:
    <<: *apache
    description: Checks and transitions for each kilobyte, with the filter on
    category: null
    family: command
    server: null
    metric: null
    build: with-server
    systems: [counting-ipv6, counting-both]
    command: with-server 'sh hakc/start.sh' 'sh hakc/operations.sh'
    parser: metrics
    params: {size: *sizes, filter: "on", total: 2000000, connections: 1}
  coverage:
    description: What the compiler checked in each module, and what it left
    systems: [hakc]
    directory: ../../benchmarks
    files: hakc/coverage.sh
    command: sh hakc/coverage.sh
    parser: metrics
    params: {module: [ipv6, nf_tables, veth]}
repeats: 3

# From the paper that kernel/hakc/README.md cites. They are times on a Raspberry Pi 4, with stand-ins
# for the instructions. Its text gives each as a range over the three sizes.
claims:
  ipv6-worst: &claim
    {source: HAKC abstract and section VI-B, fidelity: hardware, tolerance: 5, system: hakc-ipv6,
     workload: apache-ipv6, metric: requests_per_second, params: {size: 100000, filter: "off"}, published: 1.24}
  ipv6-best: {<<: *claim, params: {size: 10000000, filter: "off"}, published: 1.016}
  second-least:
    {<<: *claim, source: HAKC section VI-C, system: hakc-second, params: {size: 100000, filter: "on"}, published: 1.14}
  second-most:
    {<<: *claim, source: HAKC section VI-C, system: hakc-second, params: {size: 10000000, filter: "on"}, published: 1.19}

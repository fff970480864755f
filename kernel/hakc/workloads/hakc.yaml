apache-ipv6: &apache
  description: Apache under ab over IPv6, in packets of 1,500 bytes
  category: application
  family: server
  systems: [baseline, hakc-ipv6, hakc, hakc-second]
  packages: [apache2-bin, apache2-utils, ethtool, iproute2, nftables]
  build: [shell-functions, apache-scripts]
  files: [load.sh, one-rule.nft]
  server: sh start.sh
  command: sh load.sh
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
  build: [shell-functions, apache-scripts, with-server]
  systems: [counting-ipv6, counting-both]
  command: with-server 'sh start.sh' 'sh operations.sh'
  parser: metrics
  params: {size: *sizes, filter: "on", total: 2000000, connections: 1}
coverage:
  description: What the compiler checked in each module, and what it left
  systems: [hakc]
  command: sh coverage.sh
  parser: metrics
  params: {module: [ipv6, nf_tables, veth]}

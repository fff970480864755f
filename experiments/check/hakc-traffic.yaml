description: ICMPv6, UDP, TCP, filter rules and changes of set-up, all at once and with no violation
packages: [iperf3, iproute2, iputils-ping, netbase, nftables]
build:
  name: socket-options
  inputs: ../../benchmarks/hakc/socket-options.c
  command: $CC $CFLAGS -o socket-options socket-options.c
  products: socket-options
directory: ../../benchmarks
files: [applications/common.sh, hakc]
command: sh hakc/traffic.sh 300
expect: {hakc: allowed}
target: {use: qemu, accel: tcg, cpus: 2, memory_mib: 768}
timeout: 900

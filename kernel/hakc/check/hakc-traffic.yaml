description: ICMPv6, UDP, TCP, filter rules and changes of set-up, all at once and with no violation
packages: [iperf3, iproute2, iputils-ping, netbase, nftables]
build: [hakc-socket-options, shell-functions]
directory: ../workloads
files: rules.nft
command: sh traffic.sh 300
expect: {hakc: allowed}
target: {kind: qemu, accel: tcg, cpus: 2, memory_mib: 768}
timeout: 900

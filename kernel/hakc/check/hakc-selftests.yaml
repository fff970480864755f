description: Half an hour of the load, beside Linux's selftests of IPv6 and netfilter, with no violation
packages:
  [conntrack, coreutils, debianutils, diffutils, ethtool, gawk, grep, iperf3, iproute2, iputils-ping,
   jq, libmnl0, mount, netbase, netcat-openbsd, nftables, procps, psmisc, sed, sendip, socat,
   tcpdump, traceroute, util-linux]
tests: [net, netfilter]
build: [kselftests-of-tree, hakc-socket-options, shell-functions]
directory: ../workloads
files: [modprobe.sh, nc.sh, rules.nft, selftests.txt, traffic.sh]
command: sh selftests.sh 1800
target: {kind: qemu, accel: tcg, cpus: 2, memory_mib: 1536}
timeout: 7200

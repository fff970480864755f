# What Midas's checks share. Each names its probe in PROBE.
build: double-fetch
packages: e2fsprogs
directory: ../../kernel/midas/checks
command: sh prepare.sh && double-fetch $PROBE
twin: sh prepare.sh && double-fetch $PROBE twin
reason: large read by protection
expect: {midas-off: allowed, midas: blocked, midas-write: blocked, midas-hybrid: blocked}
# The writer runs on one processor, with the page in its TLB, and the call on the other.
target: {use: qemu, accel: tcg, cpus: 2}
timeout: 180

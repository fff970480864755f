# What the checks of µTiles share. Each names its probe in PROBE.
build: tile-probe
command: tile-probe $PROBE
twin: tile-probe $PROBE twin
reason: a domain fault
expect: {utiles-off: allowed, utiles: blocked}
# The owner runs on one processor, and the other thread on the second.
target: {use: qemu, accel: tcg, cpus: 2}
timeout: 300

# What the checks of Capacity share. Each names its probe in PROBE.
build: capacity-probe
command: probe.$FLAVOUR $PROBE
twin: probe.$FLAVOUR $PROBE twin
expect: {capacity-off: allowed, capacity: blocked}
target: {use: qemu, accel: tcg, cpus: 2, memory_mib: 768}
timeout: 300

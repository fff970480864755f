# What the checks of HAKC share. Each names its probe in PROBE.
build: hakc-probe
command: hakc-probe $PROBE
twin: hakc-probe $PROBE twin
expect: {hakc-logging: allowed, hakc: blocked}
target: {use: qemu, accel: tcg, cpus: 2, memory_mib: 768}
timeout: 120

use: midas-checks
description: Midas under lockdep and DEBUG_VM, with its checks, Linux's selftests and stress-ng
kernel: {config: ../../kernel/midas/checks/debug.config}
target: {accel: tcg, cpus: 2, memory_mib: 2048}
repeats: 1

workloads:
  kselftests:
    systems: [baseline, midas, midas-write, midas-hybrid]
    env: {MOST_SKIPPED: 0}
  failing-allocations:
    description: Fails each allocation in turn, in the reader and in the writer
    systems: &modes [midas, midas-write, midas-hybrid]
    build: double-fetch
    command: double-fetch failing-allocations
    parser: metrics
  stress:
    description: stress-ng's memory, fork, futex and file stressors
    systems: *modes
    build: double-fetch
    packages: [e2fsprogs, stress-ng]
    directory: ../../kernel/midas/checks
    files: prepare.sh
    command: sh stress.sh $seconds
    params: {seconds: 600}
    parser: metrics
    timeout: 3600

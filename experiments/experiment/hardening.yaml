# The template for your own patch: copy this file, point `patches` and `config` at yours, and
# replace or delete `checks`. A path is relative to the file that names it.
description: Linux built from source, against the same with hardening options and a small patch
kernel: linux-5.10
systems:
  baseline: {}
  hardened:
    patches: ../../kernel/example/patches
    config: ../../kernel/example/hardening.config
workloads:
  syscalls: {}
  osbench: {}
  nginx:
    params: {client: [wrk, bombardier]}
repeats: {min: 5, max: 10, within: 2}

# Does the example patch do what it says? The twin is the legitimate form of the same access.
checks:
  writable-code-mmap:
    build: writable-code
    command: writable-code mmap
    twin: writable-code in-turn
    reason: EACCES
    expect: {baseline: allowed, hardened: blocked}
  writable-code-mprotect:
    build: writable-code
    command: writable-code mprotect
    twin: writable-code in-turn
    reason: EACCES
    expect: {baseline: allowed, hardened: blocked}

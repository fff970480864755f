# The template for your own patch: copy this file, and point `patches` and `config` at yours.
# A path is relative to the file that names it.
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

# Optional: does the patch do what it says? The twin is the legitimate form of the same access.
checks:
  writable-code-mmap:
    build: &probe
      name: writable-code
      inputs: ../../kernel/example/checks/writable-code.c
      command: $CC $CFLAGS -o writable-code writable-code.c
      products: writable-code
    command: writable-code mmap
    twin: writable-code in-turn
    reason: EACCES
    expect: {baseline: allowed, hardened: blocked}
  writable-code-mprotect:
    build: *probe
    command: writable-code mprotect
    twin: writable-code in-turn
    reason: EACCES
    expect: {baseline: allowed, hardened: blocked}

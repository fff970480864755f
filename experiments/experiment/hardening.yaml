# @package _global_
# The template for your own patch: copy this file, point `patches` and `config` at yours, and
# replace or delete `checks`. A path is relative to the file that names it.
defaults:
  - /workload@workloads.syscalls: syscalls
  - /workload@workloads.osbench: osbench
  - /workload@workloads.nginx: nginx
  - _self_
  - override /kernel: linux-5.10

description: Linux built from source, against the same with hardening options and a small patch
systems:
  baseline: {}
  hardened:
    patches: ${folder:example}/patches
    config: ${folder:example}/hardening.config
workloads:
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

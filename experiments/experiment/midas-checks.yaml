# Midas's systems and checks. The experiments `midas` and `midas-stress` add workloads to them.
description: Does Midas keep every read in a system call the same?
kernel: linux-5.10

# One build serves all four. It has the test module and the test-only patch, which the systems of
# the same names in system/ do not.
systems:
  baseline: {}
  midas:
    use: midas
    <<: &tested
      overlay: [../../kernel/midas/src, ../../kernel/midas/checks/src]
      patches: [../../kernel/midas/patches, ../../kernel/midas/checks/patches]
      config: [../../kernel/midas/midas.config, ../../kernel/midas/checks/test.config]
      modules: test_midas
  midas-write: {use: midas-write, <<: *tested}
  midas-hybrid: {use: midas-hybrid, <<: *tested}
  midas-off: {use: midas-off, <<: *tested}

checks:
  # Writes through a mapping that exists: a user's, and the kernel's on a user's behalf.
  thread: {use: double-fetch, env: {PROBE: thread}}
  two-pages: {use: double-fetch, env: {PROBE: two-pages}}
  process: {use: double-fetch, env: {PROBE: process}}
  shared-file: {use: double-fetch, env: {PROBE: shared-file}}
  private-file: {use: double-fetch, env: {PROBE: private-file}}
  copy-on-write: {use: double-fetch, env: {PROBE: copy-on-write}}
  kernel-read: {use: double-fetch, env: {PROBE: kernel-read}}
  kernel-futex: {use: double-fetch, env: {PROBE: kernel-futex}}

  # Writes through the kernel's own mapping.
  file-write-ext4: {use: double-fetch, env: {PROBE: file-write-ext4}}
  file-write-tmpfs: {use: double-fetch, env: {PROBE: file-write-tmpfs}}
  truncate-within-ext4: {use: double-fetch, env: {PROBE: truncate-within-ext4}}
  truncate-within-tmpfs: {use: double-fetch, env: {PROBE: truncate-within-tmpfs}}
  punch-hole: {use: double-fetch, env: {PROBE: punch-hole}}
  direct-io: {use: double-fetch, env: {PROBE: direct-io}}
  process-vm-writev: {use: double-fetch, env: {PROBE: process-vm-writev}}
  proc-mem: {use: double-fetch, env: {PROBE: proc-mem}}
  proc-mem-read-only: {use: double-fetch, env: {PROBE: proc-mem-read-only}}
  ptrace: {use: double-fetch, env: {PROBE: ptrace}}

  # Writes through a mapping or a permission that is new.
  mmap: {use: double-fetch, env: {PROBE: mmap}}
  mmap-populate: {use: double-fetch, env: {PROBE: mmap-populate}}
  fork-shared: {use: double-fetch, env: {PROBE: fork-shared}}
  fork-private: {use: double-fetch, env: {PROBE: fork-private}}
  swap: {use: double-fetch, env: {PROBE: swap}}
  mremap-away: {use: double-fetch, env: {PROBE: mremap-away}}
  mprotect: {use: double-fetch, env: {PROBE: mprotect}}

  # Another page under the address.
  munmap-mmap: {use: double-fetch, env: {PROBE: munmap-mmap}}
  mremap-over: {use: double-fetch, env: {PROBE: mremap-over}}
  madv-dontneed: {use: double-fetch, env: {PROBE: madv-dontneed}}
  truncate: {use: double-fetch, env: {PROBE: truncate}}

  # Pages that cannot be protected, so that what is read of them is copied.
  held-for-io: {use: double-fetch, env: {PROBE: held-for-io}, reason: by excerpt$}
  pinned-for-io: {use: double-fetch, env: {PROBE: pinned-for-io}, reason: by excerpt$}
  huge-page: {use: double-fetch, env: {PROBE: huge-page}, reason: by excerpt$}
  zero-page: {use: double-fetch, env: {PROBE: zero-page}, reason: by excerpt$}
  file-write-ramfs: {use: double-fetch, env: {PROBE: file-write-ramfs}, reason: by excerpt$}

  # Each way to read.
  copy-from-user: {use: double-fetch, env: {PROBE: copy-from-user}}
  copy-from-user-unchecked: {use: double-fetch, env: {PROBE: copy-from-user-unchecked}}
  copy-struct-from-user: {use: double-fetch, env: {PROBE: copy-struct-from-user}}
  copy-in-user: {use: double-fetch, env: {PROBE: copy-in-user}}
  get-user: {use: double-fetch, env: {PROBE: get-user}}
  get-user-unchecked: {use: double-fetch, env: {PROBE: get-user-unchecked}}
  get-user-unsafe: {use: double-fetch, env: {PROBE: get-user-unsafe}}
  strncpy-from-user: {use: double-fetch, env: {PROBE: strncpy-from-user}}
  strnlen-user: {use: double-fetch, env: {PROBE: strnlen-user}}
  check-zeroed-user: {use: double-fetch, env: {PROBE: check-zeroed-user}}
  iovecs: {use: double-fetch, env: {PROBE: iovecs}}
  iterator: {use: double-fetch, env: {PROBE: iterator}}
  iterator-atomic: {use: double-fetch, env: {PROBE: iterator-atomic}}
  iterator-nocache: {use: double-fetch, env: {PROBE: iterator-nocache}}
  iterator-flushcache: {use: double-fetch, env: {PROBE: iterator-flushcache}}
  iterator-checksum: {use: double-fetch, env: {PROBE: iterator-checksum}}
  entry-32: {use: double-fetch, env: {PROBE: entry-32}}
  iovecs-32: {use: double-fetch, env: {PROBE: iovecs-32}}

  # Where hybrid mode's cache meets its snapshots. In that mode, the probe says which it used.
  small-then-large:
    use: double-fetch
    env: {PROBE: small-then-large}
    reason: read the same(, by cache, by snapshot)?$
  large-then-small:
    use: double-fetch
    env: {PROBE: large-then-small}
    reason: read the same(, by snapshot)?$
  partial-overlaps:
    use: double-fetch
    env: {PROBE: partial-overlaps}
    reason: read the same(, by cache)?$
  cache-out-of-ranges:
    use: double-fetch
    env: {PROBE: cache-out-of-ranges}
    reason: read the same(, by cache, by snapshot)?$
  cache-out-of-bytes:
    use: double-fetch
    env: {PROBE: cache-out-of-bytes}
    reason: read the same(, by cache, by snapshot)?$
  random-reads:
    use: double-fetch
    env: {PROBE: random-reads}
    reason: read the same(, by cache, by snapshot)?$
  own-write:
    use: double-fetch
    env: {PROBE: own-write}
    reason: read the same

  # The write calls, of which each mode exempts something else.
  write-payload:
    use: double-fetch
    env: {PROBE: write-payload}
    expect: {midas: allowed, midas-hybrid: allowed}
  pwritev-payload:
    use: double-fetch
    env: {PROBE: pwritev-payload}
    expect: {midas-hybrid: allowed}
  writev-iovecs: {use: double-fetch, env: {PROBE: writev-iovecs}, expect: {midas: allowed}}

  # The rest.
  three-calls: {use: double-fetch, env: {PROBE: three-calls}, reason: with 2 copies}
  over-limit: {use: double-fetch, env: {PROBE: over-limit}, reason: ENOMEM}
  over-limit-mount: {use: double-fetch, env: {PROBE: over-limit-mount}, reason: ENOMEM}
  detector: {use: double-fetch, env: {PROBE: detector}, reason: in ioctl and memdup_user}
  cve-2016-6516: {use: double-fetch, env: {PROBE: cve-2016-6516}, reason: read the same, twin: null}
  staged-arguments-32:
    use: double-fetch
    env: {PROBE: staged-arguments-32}
    twin: null
    expect: {midas: allowed, midas-write: allowed, midas-hybrid: allowed}

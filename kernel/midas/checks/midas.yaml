# The checks for every architecture. Each names its probe in PROBE.
# Writes through a mapping that exists: a user's, and the kernel's on a user's behalf.
thread: &probe
  build: double-fetch
  packages: e2fsprogs
  files: prepare.sh
  command: sh probe.sh $PROBE
  twin: sh probe.sh $PROBE twin
  reason: large read by protection
  expect: &blocked {midas-off: allowed, midas: blocked, midas-write: blocked, midas-hybrid: blocked}
  # The writer runs on one processor, with the page in its TLB, and the call on the other.
  target: {kind: qemu, accel: tcg, cpus: 2}
  timeout: 180
  env: {PROBE: thread}
two-pages: {<<: *probe, env: {PROBE: two-pages}}
process: {<<: *probe, env: {PROBE: process}}
shared-file: {<<: *probe, env: {PROBE: shared-file}}
private-file: {<<: *probe, env: {PROBE: private-file}}
copy-on-write: {<<: *probe, env: {PROBE: copy-on-write}}
kernel-read: {<<: *probe, env: {PROBE: kernel-read}}
kernel-futex: {<<: *probe, env: {PROBE: kernel-futex}}

# Writes through the kernel's own mapping.
file-write-ext4: {<<: *probe, env: {PROBE: file-write-ext4}}
file-write-tmpfs: {<<: *probe, env: {PROBE: file-write-tmpfs}}
truncate-within-ext4: {<<: *probe, env: {PROBE: truncate-within-ext4}}
truncate-within-tmpfs: {<<: *probe, env: {PROBE: truncate-within-tmpfs}}
punch-hole: {<<: *probe, env: {PROBE: punch-hole}}
direct-io: {<<: *probe, env: {PROBE: direct-io}}
process-vm-writev: {<<: *probe, env: {PROBE: process-vm-writev}}
proc-mem: {<<: *probe, env: {PROBE: proc-mem}}
proc-mem-read-only: {<<: *probe, env: {PROBE: proc-mem-read-only}}
ptrace: {<<: *probe, env: {PROBE: ptrace}}

# Writes through a mapping or a permission that is new.
mmap: {<<: *probe, env: {PROBE: mmap}}
mmap-populate: {<<: *probe, env: {PROBE: mmap-populate}}
fork-shared: {<<: *probe, env: {PROBE: fork-shared}}
fork-private: {<<: *probe, env: {PROBE: fork-private}}
swap: {<<: *probe, env: {PROBE: swap}}
mremap-away: {<<: *probe, env: {PROBE: mremap-away}}
mprotect: {<<: *probe, env: {PROBE: mprotect}}

# Another page under the address.
munmap-mmap: {<<: *probe, env: {PROBE: munmap-mmap}}
mremap-over: {<<: *probe, env: {PROBE: mremap-over}}
madv-dontneed: {<<: *probe, env: {PROBE: madv-dontneed}}
truncate: {<<: *probe, env: {PROBE: truncate}}

# Pages that cannot be protected, so that what is read of them is copied.
held-for-io: {<<: *probe, env: {PROBE: held-for-io}, reason: by excerpt$}
pinned-for-io: {<<: *probe, env: {PROBE: pinned-for-io}, reason: by excerpt$}
zero-page: {<<: *probe, env: {PROBE: zero-page}, reason: by excerpt$}
file-write-ramfs: {<<: *probe, env: {PROBE: file-write-ramfs}, reason: by excerpt$}

# Each way to read.
copy-from-user: {<<: *probe, env: {PROBE: copy-from-user}}
copy-from-user-unchecked: {<<: *probe, env: {PROBE: copy-from-user-unchecked}}
copy-struct-from-user: {<<: *probe, env: {PROBE: copy-struct-from-user}}
get-user: {<<: *probe, env: {PROBE: get-user}}
get-user-unchecked: {<<: *probe, env: {PROBE: get-user-unchecked}}
get-user-unsafe: {<<: *probe, env: {PROBE: get-user-unsafe}}
strncpy-from-user: {<<: *probe, env: {PROBE: strncpy-from-user}}
strnlen-user: {<<: *probe, env: {PROBE: strnlen-user}}
check-zeroed-user: {<<: *probe, env: {PROBE: check-zeroed-user}}
iovecs: {<<: *probe, env: {PROBE: iovecs}}
iterator: {<<: *probe, env: {PROBE: iterator}}
iterator-atomic: {<<: *probe, env: {PROBE: iterator-atomic}}
iterator-nocache: {<<: *probe, env: {PROBE: iterator-nocache}}
iterator-flushcache: {<<: *probe, env: {PROBE: iterator-flushcache}}
iterator-checksum: {<<: *probe, env: {PROBE: iterator-checksum}}
entry-seccomp: {<<: *probe, env: {PROBE: entry-seccomp}}

# Where hybrid mode's cache meets its snapshots. In that mode, the probe says which it used.
small-then-large:
  <<: *probe
  env: {PROBE: small-then-large}
  reason: read the same(, by cache, by snapshot)?$
large-then-small:
  <<: *probe
  env: {PROBE: large-then-small}
  reason: read the same(, by snapshot)?$
partial-overlaps:
  <<: *probe
  env: {PROBE: partial-overlaps}
  reason: read the same(, by cache)?$
cache-out-of-ranges:
  <<: *probe
  env: {PROBE: cache-out-of-ranges}
  reason: read the same(, by cache, by snapshot)?$
cache-out-of-bytes:
  <<: *probe
  env: {PROBE: cache-out-of-bytes}
  reason: read the same(, by cache, by snapshot)?$
random-reads:
  <<: *probe
  env: {PROBE: random-reads}
  reason: read the same(, by cache, by snapshot)?$
own-write:
  <<: *probe
  env: {PROBE: own-write}
  reason: read the same

# The write calls, of which each mode exempts something else.
write-payload:
  <<: *probe
  env: {PROBE: write-payload}
  expect: {<<: *blocked, midas: allowed, midas-hybrid: allowed}
pwritev-payload:
  <<: *probe
  env: {PROBE: pwritev-payload}
  expect: {<<: *blocked, midas-hybrid: allowed}
writev-iovecs: {<<: *probe, env: {PROBE: writev-iovecs}, expect: {<<: *blocked, midas: allowed}}

# The rest.
three-calls: {<<: *probe, env: {PROBE: three-calls}, reason: with 2 copies}
over-limit: {<<: *probe, env: {PROBE: over-limit}, reason: ENOMEM}
over-limit-mount: {<<: *probe, env: {PROBE: over-limit-mount}, reason: ENOMEM}
detector: {<<: *probe, env: {PROBE: detector}, reason: in ioctl and memdup_user}
cve-2016-6516: {<<: *probe, env: {PROBE: cve-2016-6516}, reason: read the same, twin: null}

# Each names its probe in PROBE.
# A thread's own accesses.
other-reads: &probe
  build: tile-probe
  command: tile-probe $PROBE
  twin: tile-probe $PROBE twin
  reason: a domain fault
  expect: {utiles-off: allowed, utiles: blocked}
  # The owner runs on one processor, and the other thread on the second.
  target: {kind: qemu, accel: tcg, cpus: 2}
  timeout: 300
  env: {PROBE: other-reads}
other-writes: {<<: *probe, env: {PROBE: other-writes}}
other-executes: {<<: *probe, env: {PROBE: other-executes}}
# A processor reports the missing page first, and QEMU the domain.
untouched-page: {<<: *probe, env: {PROBE: untouched-page}, reason: a (page|domain) fault}
locked: {<<: *probe, env: {PROBE: locked}}
evicted: {<<: *probe, env: {PROBE: evicted}, reason: a section fault}
reused-domain: {<<: *probe, env: {PROBE: reused-domain}}
declassified: {<<: *probe, env: {PROBE: declassified}}
reader-writes: {<<: *probe, env: {PROBE: reader-writes}, reason: a permission fault}
reader-first-touch: {<<: *probe, env: {PROBE: reader-first-touch}, reason: a page fault}
read-only: {<<: *probe, env: {PROBE: read-only}, reason: a permission fault}
no-access: {<<: *probe, env: {PROBE: no-access}}
private-stack: {<<: *probe, env: {PROBE: private-stack}}
logged: {<<: *probe, env: {PROBE: logged}, reason: that was logged}

# Capabilities and links.
revoked: {<<: *probe, env: {PROBE: revoked}}
revoked-further: {<<: *probe, env: {PROBE: revoked-further}}
revoked-regiven: {<<: *probe, env: {PROBE: revoked-regiven}}
revoked-running: {<<: *probe, env: {PROBE: revoked-running}}
revoked-in-call: {<<: *probe, env: {PROBE: revoked-in-call}, reason: EFAULT}
plus-without-minus: {<<: *probe, env: {PROBE: plus-without-minus}, reason: EPERM}
self-endorsement: {<<: *probe, env: {PROBE: self-endorsement}, reason: EPERM}
giving-more: {<<: *probe, env: {PROBE: giving-more}, reason: EPERM}
revoking-upwards: {<<: *probe, env: {PROBE: revoking-upwards}, reason: EPERM}
guessed-id: {<<: *probe, env: {PROBE: guessed-id}, reason: EPERM}
locked-change: {<<: *probe, env: {PROBE: locked-change}, reason: EACCES}

# Nothing is inherited.
new-thread: {<<: *probe, env: {PROBE: new-thread}}
plain-clone: {<<: *probe, env: {PROBE: plain-clone}}
child-process: {<<: *probe, env: {PROBE: child-process}, reason: no mapping}

# Side doors.
mmap: {<<: *probe, env: {PROBE: mmap}, reason: EPERM}
shmat: {<<: *probe, env: {PROBE: shmat}, reason: EPERM}
mprotect: {<<: *probe, env: {PROBE: mprotect}, reason: EPERM}
munmap: {<<: *probe, env: {PROBE: munmap}, reason: EPERM}
mremap-away: {<<: *probe, env: {PROBE: mremap-away}, reason: EPERM}
mremap-over: {<<: *probe, env: {PROBE: mremap-over}, reason: EPERM}
madvise: {<<: *probe, env: {PROBE: madvise}, reason: EPERM}
userfaultfd: {<<: *probe, env: {PROBE: userfaultfd}, reason: EINVAL}
write-buffer: {<<: *probe, env: {PROBE: write-buffer}, reason: EFAULT}
read-buffer: {<<: *probe, env: {PROBE: read-buffer}, reason: EFAULT}
futex: {<<: *probe, env: {PROBE: futex}, reason: EFAULT}
futex-pi: {<<: *probe, env: {PROBE: futex-pi}, reason: EFAULT}
vmsplice: {<<: *probe, env: {PROBE: vmsplice}, reason: EFAULT}
process-vm-readv: {<<: *probe, env: {PROBE: process-vm-readv}, reason: EFAULT}
process-vm-writev: {<<: *probe, env: {PROBE: process-vm-writev}, reason: EFAULT}
proc-mem-read: {<<: *probe, env: {PROBE: proc-mem-read}, reason: EIO}
proc-mem-write: {<<: *probe, env: {PROBE: proc-mem-write}, reason: EIO}
ptrace: {<<: *probe, env: {PROBE: ptrace}, reason: EIO}
core-dump: {<<: *probe, env: {PROBE: core-dump}, reason: its absence}

# Bad arguments and limits, which are refused whether or not tiles are enforced.
wrong-id: &refused
  <<: *probe
  env: {PROBE: wrong-id}
  reason: ENOENT
  expect: {utiles-off: blocked, utiles: blocked}
stale-id: {<<: *refused, env: {PROBE: stale-id}, reason: ENOENT}
bad-pointer: {<<: *refused, env: {PROBE: bad-pointer}, reason: EFAULT}
bad-argument: {<<: *refused, env: {PROBE: bad-argument}, reason: EINVAL}
too-many-tiles: {<<: *refused, env: {PROBE: too-many-tiles}, reason: ENOSPC}
no-room: {<<: *refused, env: {PROBE: no-room}, reason: ENOMEM}

random-accesses:
  <<: *probe
  description: 1,000 tiles and 32 threads, against a record of who may reach what
  command: tile-stress $SECONDS_OF_STRESS
  twin: null
  env: {SECONDS_OF_STRESS: 10}
  reason: rightful accesses
  timeout: 1200

# The applications.
server-over-read: &server
  <<: *probe
  description: Apache's thread reads all that it can, and looks for the private key
  build: [server-key, key-tiles, with-server, shell-functions]
  packages: [apache2-bin, apache2-utils]
  directory: ../workloads
  files: tls
  env: {}
  command: sh tls/check.sh over-read
  twin: sh tls/check.sh twin
  reason: "[1-9]\\d* faults in a tile"
  expect: {utiles-off: allowed, utiles: blocked, utiles-per-session: blocked}
session-key:
  <<: *server
  description: Apache's thread reads a session's private Diffie-Hellman key, during its handshake
  command: sh tls/check.sh session-key
  reason: a fault in a tile
leveldb-stack:
  <<: *probe
  build: leveldb
  env: {}
  command: cd $(mktemp -d) && stack-probe
  twin: cd $(mktemp -d) && stack-probe twin
  reason: EFAULT

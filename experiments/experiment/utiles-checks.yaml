# The systems and checks of µTiles. The experiments `utiles` and `utiles-stress` add to them.
description: Can a thread reach a tile to which it has no right?
kernel: utiles-base

# One build of kernel/utiles serves the last three. No check needs the baseline, which has no tiles.
systems: {baseline: {}, utiles: {}, utiles-off: {}, utiles-per-session: {}}

checks:
  # A thread's own accesses.
  other-reads: {use: tile-probe, env: {PROBE: other-reads}}
  other-writes: {use: tile-probe, env: {PROBE: other-writes}}
  other-executes: {use: tile-probe, env: {PROBE: other-executes}}
  # A processor reports the missing page first, and QEMU the domain.
  untouched-page: {use: tile-probe, env: {PROBE: untouched-page}, reason: a (page|domain) fault}
  locked: {use: tile-probe, env: {PROBE: locked}}
  evicted: {use: tile-probe, env: {PROBE: evicted}, reason: a section fault}
  reused-domain: {use: tile-probe, env: {PROBE: reused-domain}}
  declassified: {use: tile-probe, env: {PROBE: declassified}}
  reader-writes: {use: tile-probe, env: {PROBE: reader-writes}, reason: a permission fault}
  reader-first-touch: {use: tile-probe, env: {PROBE: reader-first-touch}, reason: a page fault}
  read-only: {use: tile-probe, env: {PROBE: read-only}, reason: a permission fault}
  no-access: {use: tile-probe, env: {PROBE: no-access}}
  private-stack: {use: tile-probe, env: {PROBE: private-stack}}
  logged: {use: tile-probe, env: {PROBE: logged}, reason: that was logged}

  # Capabilities and links.
  revoked: {use: tile-probe, env: {PROBE: revoked}}
  revoked-further: {use: tile-probe, env: {PROBE: revoked-further}}
  revoked-regiven: {use: tile-probe, env: {PROBE: revoked-regiven}}
  revoked-running: {use: tile-probe, env: {PROBE: revoked-running}}
  revoked-in-call: {use: tile-probe, env: {PROBE: revoked-in-call}, reason: EFAULT}
  plus-without-minus: {use: tile-probe, env: {PROBE: plus-without-minus}, reason: EPERM}
  self-endorsement: {use: tile-probe, env: {PROBE: self-endorsement}, reason: EPERM}
  giving-more: {use: tile-probe, env: {PROBE: giving-more}, reason: EPERM}
  revoking-upwards: {use: tile-probe, env: {PROBE: revoking-upwards}, reason: EPERM}
  guessed-id: {use: tile-probe, env: {PROBE: guessed-id}, reason: EPERM}
  locked-change: {use: tile-probe, env: {PROBE: locked-change}, reason: EACCES}

  # Nothing is inherited.
  new-thread: {use: tile-probe, env: {PROBE: new-thread}}
  plain-clone: {use: tile-probe, env: {PROBE: plain-clone}}
  child-process: {use: tile-probe, env: {PROBE: child-process}, reason: no mapping}

  # Side doors.
  mmap: {use: tile-probe, env: {PROBE: mmap}, reason: EPERM}
  shmat: {use: tile-probe, env: {PROBE: shmat}, reason: EPERM}
  mprotect: {use: tile-probe, env: {PROBE: mprotect}, reason: EPERM}
  munmap: {use: tile-probe, env: {PROBE: munmap}, reason: EPERM}
  mremap-away: {use: tile-probe, env: {PROBE: mremap-away}, reason: EPERM}
  mremap-over: {use: tile-probe, env: {PROBE: mremap-over}, reason: EPERM}
  madvise: {use: tile-probe, env: {PROBE: madvise}, reason: EPERM}
  userfaultfd: {use: tile-probe, env: {PROBE: userfaultfd}, reason: EINVAL}
  write-buffer: {use: tile-probe, env: {PROBE: write-buffer}, reason: EFAULT}
  read-buffer: {use: tile-probe, env: {PROBE: read-buffer}, reason: EFAULT}
  futex: {use: tile-probe, env: {PROBE: futex}, reason: EFAULT}
  futex-pi: {use: tile-probe, env: {PROBE: futex-pi}, reason: EFAULT}
  vmsplice: {use: tile-probe, env: {PROBE: vmsplice}, reason: EFAULT}
  process-vm-readv: {use: tile-probe, env: {PROBE: process-vm-readv}, reason: EFAULT}
  process-vm-writev: {use: tile-probe, env: {PROBE: process-vm-writev}, reason: EFAULT}
  proc-mem-read: {use: tile-probe, env: {PROBE: proc-mem-read}, reason: EIO}
  proc-mem-write: {use: tile-probe, env: {PROBE: proc-mem-write}, reason: EIO}
  ptrace: {use: tile-probe, env: {PROBE: ptrace}, reason: EIO}
  core-dump: {use: tile-probe, env: {PROBE: core-dump}, reason: its absence}

  # Bad arguments and limits, which are refused whether or not tiles are enforced.
  wrong-id: &refused
    use: tile-probe
    env: {PROBE: wrong-id}
    reason: ENOENT
    expect: {utiles-off: blocked}
  stale-id: {<<: *refused, env: {PROBE: stale-id}, reason: ENOENT}
  bad-pointer: {<<: *refused, env: {PROBE: bad-pointer}, reason: EFAULT}
  bad-argument: {<<: *refused, env: {PROBE: bad-argument}, reason: EINVAL}
  too-many-tiles: {<<: *refused, env: {PROBE: too-many-tiles}, reason: ENOSPC}
  no-room: {<<: *refused, env: {PROBE: no-room}, reason: ENOMEM}

  random-accesses:
    use: tile-probe
    description: 1,000 tiles and 32 threads, against a record of who may reach what
    command: tile-stress $SECONDS_OF_STRESS
    twin: null
    env: {SECONDS_OF_STRESS: 10}
    reason: rightful accesses
    timeout: 1200

  # The applications.
  server-over-read: &server
    use: tile-probe
    description: Apache's thread reads all that it can, and looks for the private key
    build: [server-key, key-tiles, with-server]
    packages: [apache2-bin, apache2-utils]
    directory: ../../benchmarks
    files: [applications/common.sh, utiles/tls]
    command: sh utiles/tls/check.sh over-read
    twin: sh utiles/tls/check.sh twin
    reason: "[1-9]\\d* faults in a tile"
    expect: {utiles-per-session: blocked}
  session-key:
    <<: *server
    description: Apache's thread reads a session's private Diffie-Hellman key, during its handshake
    command: sh utiles/tls/check.sh session-key
    reason: a fault in a tile
  leveldb-stack:
    use: tile-probe
    build: leveldb
    command: cd $(mktemp -d) && stack-probe
    twin: cd $(mktemp -d) && stack-probe twin
    reason: EFAULT

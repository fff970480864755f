# Each names its probe in PROBE.
# R1: nothing can pass for a domain. A token has 32 bits.
forged-entry: &probe
  build: capacity-probe
  command: probe.$FLAVOUR $PROBE
  twin: probe.$FLAVOUR $PROBE twin
  expect: {capacity-off: allowed, capacity: blocked}
  target: {kind: qemu, accel: tcg, cpus: 2, memory_mib: 768}
  timeout: 300
  env: {PROBE: forged-entry}
  reason: EACCES
new-code: {<<: *probe, env: {PROBE: new-code}, reason: EPERM}
writable-code: {<<: *probe, env: {PROBE: writable-code}, reason: EPERM}
reset-keys: {<<: *probe, env: {PROBE: reset-keys}, reason: EPERM}
no-tag-checks: {<<: *probe, env: {PROBE: no-tag-checks}, reason: EPERM}
new-thread: {<<: *probe, env: {PROBE: new-thread}, reason: EACCES}
signal-handler: {<<: *probe, env: {PROBE: signal-handler}, reason: EACCES}
signal-frame: {<<: *probe, env: {PROBE: signal-frame}, reason: the kernel's copy}
endless-guessing: {<<: *probe, env: {PROBE: endless-guessing}, reason: SIGKILL}

# Paths.
private-path: {<<: *probe, env: {PROBE: private-path}, reason: EACCES}
other-domain-path: {<<: *probe, env: {PROBE: other-domain-path}, reason: EACCES}
symbolic-link: {<<: *probe, env: {PROBE: symbolic-link}, reason: EACCES}
hard-link: {<<: *probe, env: {PROBE: hard-link}, reason: EACCES}
private-folder: {<<: *probe, env: {PROBE: private-folder}, reason: EACCES}
below-folder: {<<: *probe, env: {PROBE: below-folder}, reason: EACCES}
moved-parent: {<<: *probe, env: {PROBE: moved-parent}, reason: EACCES}
replaced-path: {<<: *probe, env: {PROBE: replaced-path}, reason: EACCES}
other-program: {<<: *probe, env: {PROBE: other-program}, reason: EACCES}

# Descriptors. Of 4,096 attempts 16 should pass by chance, and over 45 would do so in one run of 10^9.
leaked-fd: &one-in-256 {<<: *probe, env: {PROBE: leaked-fd}, reason: EBADF, chance: 0.011}
other-domain-fd: {<<: *one-in-256, env: {PROBE: other-domain-fd}}
other-instance-fd: {<<: *one-in-256, env: {PROBE: other-instance-fd}}
raised-right: {<<: *one-in-256, env: {PROBE: raised-right}}
fd-in-epoll: {<<: *one-in-256, env: {PROBE: fd-in-epoll}}
fd-in-message: {<<: *one-in-256, env: {PROBE: fd-in-message}}
fd-in-poll: {<<: *one-in-256, env: {PROBE: fd-in-poll}, reason: POLLNVAL}
# It tries every signature, so exactly one in 256 passes.
forged-fd: {<<: *one-in-256, env: {PROBE: forged-fd}, chance: 0.00390625}
plain-fd: {<<: *probe, env: {PROBE: plain-fd}, reason: EBADF}
closed-fd: {<<: *probe, env: {PROBE: closed-fd}, reason: EBADF}
dropped-right: {<<: *probe, env: {PROBE: dropped-right}, reason: EPERM}
descriptor-before-limit: {<<: *probe, env: {PROBE: descriptor-before-limit}, reason: EBADF}
duplicated-right: {<<: *probe, env: {PROBE: duplicated-right}, reason: EPERM}
socket-right: {<<: *probe, env: {PROBE: socket-right}, reason: EPERM}
folder-right: {<<: *probe, env: {PROBE: folder-right}, reason: EPERM}
delegated-twice: {<<: *probe, env: {PROBE: delegated-twice}, reason: EPERM}
right-in-message: {<<: *probe, env: {PROBE: right-in-message}, reason: EBADF}
fd-in-proc: {<<: *probe, env: {PROBE: fd-in-proc}, reason: EACCES}

# Pointers. Of 64 attempts, over 2 would pass by chance in one run of 10^9.
leaked-pointer: &one-in-65536
  {<<: *probe, env: {PROBE: leaked-pointer}, reason: a bad signature, chance: 0.032}
other-domain-pointer: {<<: *one-in-65536, env: {PROBE: other-domain-pointer}}
other-instance-pointer: {<<: *one-in-65536, env: {PROBE: other-instance-pointer}}
overwritten-pointer: {<<: *one-in-65536, env: {PROBE: overwritten-pointer}}
overwritten-ambient-pointer: {<<: *one-in-65536, env: {PROBE: overwritten-ambient-pointer}}
overwritten-function: {<<: *one-in-65536, env: {PROBE: overwritten-function}}
# It tries every signature, so exactly one in 65,536 passes.
forged-pointer: {<<: *one-in-65536, env: {PROBE: forged-pointer}, chance: 0.0000152587890625}
signed-by-ambient: {<<: *probe, env: {PROBE: signed-by-ambient}, reason: a bad signature}
swapped-pointer: {<<: *probe, env: {PROBE: swapped-pointer}, reason: a bad signature}
swapped-allocation: {<<: *probe, env: {PROBE: swapped-allocation}, reason: a bad signature}
swapped-copy: {<<: *probe, env: {PROBE: swapped-copy}, reason: a bad signature}
over-read: {<<: *probe, env: {PROBE: over-read}, reason: a tag fault}
use-after-free: {<<: *probe, env: {PROBE: use-after-free}, reason: a tag fault}
given-away: {<<: *probe, env: {PROBE: given-away}, reason: a tag fault}
mistyped-call: {<<: *probe, env: {PROBE: mistyped-call}, reason: the check of a call}

# The stack.
spill-slot: {<<: *one-in-65536, env: {PROBE: spill-slot}}
saved-register: {<<: *one-in-65536, env: {PROBE: saved-register}}
saved-number: {<<: *one-in-65536, env: {PROBE: saved-number}}
return-address: {<<: *one-in-65536, env: {PROBE: return-address}}
jump-buffer: {<<: *one-in-65536, env: {PROBE: jump-buffer}}
jump-from-domain: {<<: *one-in-65536, env: {PROBE: jump-from-domain}}
live-frame: {<<: *probe, env: {PROBE: live-frame}, reason: a tag fault}
dead-frame: {<<: *probe, env: {PROBE: dead-frame}, reason: its absence}
abandoned-frame: {<<: *probe, env: {PROBE: abandoned-frame}, reason: its absence}

# Through the kernel.
tagged-buffer: {<<: *probe, env: {PROBE: tagged-buffer}, reason: EFAULT}
untagged-buffer: {<<: *probe, env: {PROBE: untagged-buffer}, reason: EFAULT}
read-into: {<<: *probe, env: {PROBE: read-into}, reason: EFAULT}
proc-mem: {<<: *probe, env: {PROBE: proc-mem}, reason: EIO}
unlisted-call: {<<: *probe, env: {PROBE: unlisted-call}, reason: ENOSYS}
traced-by-child: {<<: *probe, env: {PROBE: traced-by-child}, reason: a refusal}
priority-futex: {<<: *probe, env: {PROBE: priority-futex}, reason: EPERM}
unmapped: {<<: *probe, env: {PROBE: unmapped}, reason: EPERM}
mapped-over: {<<: *probe, env: {PROBE: mapped-over}, reason: EPERM}
discarded: {<<: *probe, env: {PROBE: discarded}, reason: EPERM}
core-dump: {<<: *probe, env: {PROBE: core-dump}, reason: its absence}

# These hold whether or not Capacity is enforced.
bad-argument: &refused
  {<<: *probe, env: {PROBE: bad-argument}, reason: EINVAL, expect: {capacity-off: blocked, capacity: blocked}}
nested-entry: {<<: *refused, env: {PROBE: nested-entry}, reason: EBUSY}
huge-block: {<<: *refused, env: {PROBE: huge-block}, reason: ENOMEM}
too-many-files: {<<: *refused, env: {PROBE: too-many-files}, reason: EMFILE}
freed-secret: {<<: *refused, env: {PROBE: freed-secret}, reason: its absence|a tag fault}

# An instrumented program prints what a plain one does, at -O0 and -O2.
same-frames: &program
  build: capacity-programs
  command: same-output.sh $PROGRAM
  env: {PROGRAM: frames}
  timeout: 120
  expect: {capacity: allowed}
  target: &fast {kind: qemu, accel: tcg, cpus: 2, memory_mib: 768}
same-domains: {<<: *program, env: {PROGRAM: domains}}
same-globals: {<<: *program, env: {PROGRAM: globals}}
same-jumps: {<<: *program, env: {PROGRAM: jumps}}
same-library: {<<: *program, env: {PROGRAM: library}}
same-threads: {<<: *program, env: {PROGRAM: threads}}
same-unions: {<<: *program, env: {PROGRAM: unions}}
same-variadics: {<<: *program, env: {PROGRAM: variadics}}
example:
  <<: *program
  build: capacity-probe
  command: "capacity-example | grep 'outside: Permission denied' && echo outcome: allowed"

# The applications.
nginx-serves: &application
  description: 10,000 requests over TLS, with no error
  build: [capacity-nginx, server-key, with-server, find-bytes, shell-functions]
  packages: apache2-utils
  directory: ../workloads
  files: run
  command: 'sh run/serve.sh nginx >&2 && echo outcome: allowed'
  env: {size: 1000, requests: 10000, connections: 16, workers: 2}
  expect: {capacity: allowed}
  target: *fast
  timeout: 1200
nginx-key:
  <<: *application
  description: Is a piece of the private key in a worker's ambient memory?
  command: sh run/key-check.sh
  twin: sh run/key-check.sh twin
  reason: its absence
  expect: {capacity-off: allowed, capacity: blocked}
nginx-other-ciphers:
  <<: *application
  description: nginx serves again after clients with CBC and TLS 1.3
  command: sh run/cipher-check.sh
ssh-logs-in:
  <<: *application
  description: With an Ed25519 key, to Debian's sshd
  build: [capacity-ssh, stopwatch, with-server, shell-functions]
  packages: openssh-server
  command: 'sh run/serve.sh ssh >&2 && echo outcome: allowed'
wget-downloads:
  <<: *application
  description: A file of 1 MiB
  build: [capacity-wget, stopwatch, with-server, shell-functions]
  packages: []
  command: 'sh run/serve.sh wget >&2 && echo outcome: allowed'
  env: {size: 1048576}

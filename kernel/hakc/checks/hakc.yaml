# Each names its probe in PROBE.
# The paper's Listings 2 and 3.
read-out-of-range: &probe
  build: hakc-probe
  command: hakc-probe $PROBE
  twin: hakc-probe $PROBE twin
  expect: {hakc-logging: allowed, hakc: blocked}
  target: {kind: qemu, accel: tcg, cpus: 2, memory_mib: 768}
  timeout: 120
  env: {PROBE: read-out-of-range}
  reason: 'hakc_reader\.black .* an offset'
write-out-of-range: {<<: *probe, env: {PROBE: write-out-of-range}, reason: 'hakc_writer\.gold .* an offset'}

# The four placements of section VI-E. The third is allowed if the policy says so, and the fourth always.
other-compartment: {<<: *probe, env: {PROBE: other-compartment}, reason: colour 12 of .* an offset .*colour 13 of}
same-colour: {<<: *probe, env: {PROBE: same-colour}, reason: colour 12 of .* an offset .*colour 12 of}
closed-clique: {<<: *probe, env: {PROBE: closed-clique}, reason: '(compartment \d+)\) an offset .*\1\)'}
open-clique: &allowed {<<: *probe, env: {PROBE: open-clique}, reason: null, expect: {hakc-logging: allowed, hakc: allowed}}
same-clique: {<<: *allowed, env: {PROBE: same-clique}}

# More offsets.
kernel-memory: &kernel {<<: *probe, env: {PROBE: kernel-memory}, reason: an offset .*the kernel's}
loop-overrun: {<<: *kernel, env: {PROBE: loop-overrun}}
copy-overrun: {<<: *kernel, env: {PROBE: copy-overrun}}
stack-overrun: {<<: *kernel, env: {PROBE: stack-overrun}}
kernel-buffer-overrun: {<<: *kernel, env: {PROBE: kernel-buffer-overrun}}
offset-passed-on: {<<: *kernel, env: {PROBE: offset-passed-on}}
# From each of 20 compartments to each other.
many-compartments: {<<: *probe, env: {PROBE: many-compartments, ATTEMPTS: 380}, reason: an offset}

# Pointers. A wrong signature is right once in 2^24 times.
overwritten-pointer: &signature {<<: *probe, env: {PROBE: overwritten-pointer}, reason: wrongly signed}
overwritten-function: {<<: *signature, env: {PROBE: overwritten-function}}
copied-signature: {<<: *signature, env: {PROBE: copied-signature}}
unsigned-pointer: {<<: *probe, env: {PROBE: unsigned-pointer}, reason: an access .*colour 12 of}
vmalloc-memory: {<<: *probe, env: {PROBE: vmalloc-memory}, reason: 'home\.closed .* an access'}
ordinary-work:
  <<: *allowed
  description: Interior, per-CPU, error and dangling pointers, lists and comparisons raise no alarm
  env: {PROBE: ordinary-work}

# Calls and transitions.
call-closed-clique: {<<: *probe, env: {PROBE: call-closed-clique}, reason: a call to hakc_closed_peek}
call-past-entry: {<<: *probe, env: {PROBE: call-past-entry}, reason: a call to hakc_inner_peek}
call-unlisted: {<<: *probe, env: {PROBE: call-unlisted}, reason: a call to hakc_spare_peek}
call-same-colour: {<<: *probe, env: {PROBE: call-same-colour}, reason: a call to hakc_alike_peek}
direct-call-unlisted: {<<: *probe, env: {PROBE: direct-call-unlisted}, reason: a call to hakc_spare_peek}
link-unlisted: {<<: *probe, env: {PROBE: link-unlisted}, reason: a link to hakc_spare_peek}

# Transfer and its return.
kept-loan: {<<: *probe, env: {PROBE: kept-loan}, reason: 'peer\.door .* an access'}
replaced-loan: {<<: *probe, env: {PROBE: replaced-loan}, reason: 'home\.home .* an access'}
lent-member: {<<: *allowed, env: {PROBE: lent-member}}

# Frees.
foreign-free: {<<: *probe, env: {PROBE: foreign-free}, reason: 'home\.home .* an offset .*colour'}
freed-object: {<<: *kernel, env: {PROBE: freed-object}}
freed-pages: {<<: *kernel, env: {PROBE: freed-pages}}
dangling-pointer: {<<: *signature, env: {PROBE: dangling-pointer}}

# The kernel's memory and functions. Each is tried in a compartment that has colours for its grants,
# and again in one that has none. On hakc-tests-first, the former has ipv6's colours and fast paths.
forged-kernel-read: &grant
  <<: *probe
  env: {PROBE: forged-kernel-read, ATTEMPTS: 2}
  reason: an access .*the kernel's
  expect: {hakc-logging: allowed, hakc: blocked, hakc-tests-first: blocked}
forged-kernel-write: {<<: *grant, env: {PROBE: forged-kernel-write, ATTEMPTS: 2}}
forged-kernel-call: {<<: *grant, env: {PROBE: forged-kernel-call, ATTEMPTS: 2}, reason: a call to int_sqrt}
wrong-type-call: {<<: *grant, env: {PROBE: wrong-type-call, ATTEMPTS: 2}, reason: wrong type to of_another_type}
neighbour-object: {<<: *grant, env: {PROBE: neighbour-object, ATTEMPTS: 2}, reason: an offset .* in hakc_device}
neighbour-member: &device
  {<<: *grant, env: {PROBE: neighbour-member, ATTEMPTS: 2}, reason: an access .* in hakc_device}
member-passed-on: {<<: *grant, env: {PROBE: member-passed-on, ATTEMPTS: 2}, reason: a pointer to .* in hakc_device}
offset-as-number: {<<: *grant, env: {PROBE: offset-as-number, ATTEMPTS: 2}, reason: an offset .* in hakc_device}
stale-grant: {<<: *device, env: {PROBE: stale-grant, ATTEMPTS: 2}}
freed-during-use: {<<: *device, env: {PROBE: freed-during-use, ATTEMPTS: 2}}
forged-per-cpu: {<<: *grant, env: {PROBE: forged-per-cpu, ATTEMPTS: 2}}
saved-registers: {<<: *grant, env: {PROBE: saved-registers, ATTEMPTS: 2}}
other-stack: {<<: *grant, env: {PROBE: other-stack, ATTEMPTS: 2}}
list-cursor: {<<: *allowed, env: {PROBE: list-cursor, ATTEMPTS: 2}}
own-credentials: {<<: *grant, env: {PROBE: own-credentials, ATTEMPTS: 2}}

# Ways to make a forged pointer look like one that the kernel has handed over.
forged-member: {<<: *device, env: {PROBE: forged-member, ATTEMPTS: 2}}
forged-store: {<<: *grant, env: {PROBE: forged-store, ATTEMPTS: 2}, reason: a pointer to .* in hakc_device}
forged-copy: {<<: *device, env: {PROBE: forged-copy, ATTEMPTS: 2}}
forged-local: {<<: *device, env: {PROBE: forged-local, ATTEMPTS: 2}}
pointer-in-packet: {<<: *device, env: {PROBE: pointer-in-packet, ATTEMPTS: 2}}
pointer-in-setting: {<<: *grant, env: {PROBE: pointer-in-setting, ATTEMPTS: 2}, reason: a forged pointer}
pointer-beside-object: {<<: *device, env: {PROBE: pointer-beside-object, ATTEMPTS: 2}}
pointer-from-process: {<<: *grant, env: {PROBE: pointer-from-process, ATTEMPTS: 2}}

# The patterns of the paper's Listings 1, 4 and 5.
cve-2016-4997: {<<: *grant, env: {PROBE: cve-2016-4997, ATTEMPTS: 2}, reason: a pointer to .* in hakc_device}
cve-2017-9074: {<<: *grant, env: {PROBE: cve-2017-9074, ATTEMPTS: 2}, reason: an offset .*the kernel's}
cve-2017-9074-in-buffer: {<<: *allowed, env: {PROBE: cve-2017-9074-in-buffer, ATTEMPTS: 2}}
cve-2019-14815: {<<: *grant, env: {PROBE: cve-2019-14815, ATTEMPTS: 2}}
cve-2019-14815-plain-data: {<<: *allowed, env: {PROBE: cve-2019-14815-plain-data, ATTEMPTS: 2}}

# The real modules, with the faults that planted-faults.patch puts in them.
ipv6-denied: {<<: *probe, env: {PROBE: ipv6-denied}, reason: 'ipv6\.transport .* an offset to secret'}
nf-tables-denied: {<<: *probe, env: {PROBE: nf-tables-denied}, reason: 'nf_tables\.all .* an access to target'}

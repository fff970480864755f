use: utiles-checks
description: µTiles against unpatched Linux and unchanged programs, on ARMv7
notes: >-
  An instruction count prices a write to the DACR and a TLB flush at one each. On hardware an eviction
  also empties the process's TLB, and mprotect a part of it.
notebook: ../../notebooks/utiles.ipynb

workloads:
  syscalls: {systems: &measured [baseline, utiles]}
  osbench: {systems: *measured}
  tile-calls: &calls
    description: Each operation on a tile, against the nearest that plain Linux has
    systems: *measured
    build: tile-calls
    command: tile-calls $test
    parser: metrics
    params:
      test:
        [create, create-evicting, map, map-evicting, protect-none, protect-read, lock,
         lock-evicting, thread, thread-or-fork]
  allocation:
    <<: *calls
    description: Freeing and allocating a block in a tile, against glibc's malloc
    params:
      test: [by-id, by-handle]
      size: [1KiB, 4KiB, 16KiB, 64KiB, 256KiB, 512KiB]
  kernel-size:
    description: The kernel's code, from the addresses of its symbols
    systems: *measured
    static: true
    # _etext is padded to a whole MiB, so this takes the last symbol before it.
    command: >-
      first=$(sed -n 's/ . _stext$//p' /proc/kallsyms);
      last=$(sed -n '/ _etext$/{x;p;q};h' /proc/kallsyms | cut -d' ' -f1);
      echo metric: text_bytes $((0x$last - 0x$first)) B
    parser: metrics
  apache-tls: {systems: [baseline, utiles, utiles-per-session]}
  leveldb: {systems: *measured}
repeats: 3

scales:
  paper:
    workloads:
      leveldb: {params: {records: 400000}}
      apache-tls: {params: {requests: 512}}

# From the paper that kernel/utiles/README.md cites, as costs. They are times on a Raspberry Pi 3.
claims:
  map: &claim
    {source: µTiles Table 7, fidelity: hardware, tolerance: 2, system: utiles, workload: tile-calls,
     params: {test: map}, published: 1.048}
  map-evicting: {<<: *claim, params: {test: map-evicting}, published: 1.1001}
  protect-none: &section
    {<<: *claim, source: µTiles section 5.1, tolerance: 5, params: {test: protect-none}, published: 0.855}
  protect-read: {<<: *section, params: {test: protect-read}, published: 1.3}
  thread: {<<: *claim, source: µTiles Figure 4, params: {test: thread}, published: 0.9461}
  thread-or-fork: {<<: *section, params: {test: thread-or-fork}, published: 0.1699}
  small-allocation:
    {<<: *section, workload: allocation, params: {test: by-id, size: 4KiB}, published: 0.926}
  large-allocation:
    {<<: *section, workload: allocation, params: {test: by-id, size: 256KiB}, published: 1.083}
  kernel-size:
    {source: µTiles Table 8, fidelity: static, tolerance: 15, system: utiles, workload: kernel-size,
     of: difference, published: 7168}
  one-tile: &server
    {source: µTiles section 5.2, fidelity: hardware, tolerance: 1, system: utiles,
     workload: apache-tls, metric: requests_per_second, published: 1.0047}
  tile-per-session: {<<: *server, system: utiles-per-session, published: 1.0367}
  leveldb-write: &leveldb
    {source: µTiles Figure 6, fidelity: hardware, tolerance: 2, system: utiles, workload: leveldb,
     params: {test: write}, published: 1.05}
  leveldb-read: {<<: *leveldb, source: µTiles Figure 7, params: {test: read}, published: 1.0198}

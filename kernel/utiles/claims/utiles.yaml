# From the paper that kernel/utiles/README.md cites, as costs. They are times on a Raspberry Pi 3.
map: &claim
  {source: µTiles Table 7, fidelity: hardware, tolerance: 2, system: utiles, workload: tile-calls,
   machine: &machine {arch: armv7l, processors: 4, bare_metal: true},
   params: {test: map},
   published: "${published:utiles,${.workload} ${.params.test}}"}
map-evicting: {<<: *claim, params: {test: map-evicting}}
protect-none: &section
  {<<: *claim, source: µTiles section 5.1, tolerance: 5, params: {test: protect-none}}
protect-read: {<<: *section, params: {test: protect-read}}
thread: {<<: *claim, source: µTiles Figure 4, params: {test: thread}}
thread-or-fork: {<<: *section, params: {test: thread-or-fork}}
small-allocation:
  {<<: *section, workload: allocation, params: {test: by-id, size: 4KiB},
   published: "${published:utiles,allocation 1024}"}
large-allocation:
  {<<: *section, workload: allocation, params: {test: by-id, size: 256KiB},
   published: "${published:utiles,allocation 131072}"}
kernel-size:
  {source: µTiles Table 8, fidelity: static, tolerance: 15, system: utiles, workload: kernel-size,
   of: difference, published: 7168}
one-tile: &server
  {source: µTiles section 5.2, fidelity: hardware, tolerance: 1, system: utiles,
   machine: *machine,
   workload: apache-tls, metric: requests_per_second,
   published: "${published:utiles,${.system} apache-tls}"}
tile-per-session: {<<: *server, system: utiles-per-session}
leveldb-write: &leveldb
  {source: µTiles Figure 6, fidelity: hardware, tolerance: 2, system: utiles, workload: leveldb,
   machine: *machine,
   params: {test: write},
   published: "${published:utiles,leveldb ${.params.test}}"}
leveldb-read: {<<: *leveldb, source: µTiles Figure 7, params: {test: read}}

read-slab: &probe
  description: The interface reaches into the store's memory, where its twin asks the store
  build: securecells-kvstore
  command: $PROGRAM probe $PROBE
  twin: $PROGRAM probe $PROBE twin
  expect: {baseline: allowed, securecells: blocked, securecells-isolated: blocked}
  env: {PROBE: read-slab}
  reason: load page fault
write-slab: {<<: *probe, env: {PROBE: write-slab}, reason: store page fault}
read-index: {<<: *probe, env: {PROBE: read-index}}
write-index: {<<: *probe, env: {PROBE: write-index}, reason: store page fault}
# The published arrangement does not stop these two.
write-state:
  <<: *probe
  expect: &isolated-alone {baseline: allowed, securecells: allowed, securecells-isolated: blocked}
  env: {PROBE: write-state}
  reason: store page fault
overlong-key:
  <<: *probe
  description: The interface gives the store a length that runs past the key's buffer
  expect: *isolated-alone
  env: {PROBE: overlong-key}
  reason: refused the length

# The checks of what Linux 5.10 lacks on RISC-V. They run as those in midas.yaml do.
entry-32: &probe
  build: double-fetch
  packages: e2fsprogs
  files: prepare.sh
  command: sh probe.sh $PROBE
  twin: sh probe.sh $PROBE twin
  reason: large read by protection
  expect: &blocked {midas-off: allowed, midas: blocked, midas-write: blocked, midas-hybrid: blocked}
  target: {kind: qemu, accel: tcg, cpus: 2}
  timeout: 180
  env: {PROBE: entry-32}
iovecs-32: {<<: *probe, env: {PROBE: iovecs-32}}
copy-in-user: {<<: *probe, env: {PROBE: copy-in-user}}
huge-page: {<<: *probe, env: {PROBE: huge-page}, reason: by excerpt$}
staged-arguments-32:
  <<: *probe
  env: {PROBE: staged-arguments-32}
  twin: null
  expect: {<<: *blocked, midas: allowed, midas-write: allowed, midas-hybrid: allowed}

read-engine-data: &probe
  description: One access by a web app, through an index that is out of range
  build: securecells-browser
  command: program $ACCESS $VICTIM
  twin: program $ACCESS $VICTIM twin
  expect: {baseline: allowed, securecells: blocked}
  env: {ACCESS: read, VICTIM: engine}
  reason: load page fault
write-engine-data: {<<: *probe, env: {ACCESS: write, VICTIM: engine}, reason: store page fault}
read-other-app: {<<: *probe, env: {ACCESS: read, VICTIM: app}, reason: load page fault}
write-other-app: {<<: *probe, env: {ACCESS: write, VICTIM: app}, reason: store page fault}
read-key: {<<: *probe, env: {ACCESS: read, VICTIM: key}, reason: load page fault}
write-key: {<<: *probe, env: {ACCESS: write, VICTIM: key}, reason: store page fault}
read-engine-stack: {<<: *probe, env: {ACCESS: read, VICTIM: stack}, reason: load page fault}
write-engine-stack: {<<: *probe, env: {ACCESS: write, VICTIM: stack}, reason: store page fault}
write-code: {<<: *probe, env: {ACCESS: code, VICTIM: ""}, reason: store page fault}
enter-past-gate: {<<: *probe, env: {ACCESS: gate, VICTIM: ""}, reason: ILL_TGT}
forge-return: {<<: *probe, env: {ACCESS: return, VICTIM: ""}, reason: refused}

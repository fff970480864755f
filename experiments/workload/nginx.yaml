description: nginx serving one static file; an equivalent of pts/nginx, not a Phoronix result
notes: >-
  nginx is an equivalent of the Phoronix test pts/nginx, and not a Phoronix result. Where it shares
  a machine with its load generator, judge it by the server's own cost for a request. Its other
  figures and its events include the generator's work.
category: application
family: server
packages: nginx
directory: ${folder:benchmarks}/nginx
files: .
server: sh start.sh
command: >-
  wrk --threads 1 --connections $connections --duration 1h --timeout 1m --latency
  --script stop-after.lua http://$SERVER_ADDRESS:$PORT/payload -- $((requests * HARNESS_EFFORT))
parser: wrk
env: {requests: 2000}
instructions: 7e8
params:
  client: wrk
  size: [20, 10000]
  workers: 1
  connections: 16
cases:
  client:
    wrk:
      packages: wrk
    bombardier:
      build: bombardier
      command: >-
        bombardier --connections $connections --requests $((requests * HARNESS_EFFORT))
        --timeout 1m --latencies --print result --format json http://$SERVER_ADDRESS:$PORT/payload
      parser: bombardier

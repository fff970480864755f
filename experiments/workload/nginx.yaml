description: nginx serving one static file; an equivalent of pts/nginx, not a Phoronix result
notes: >-
  nginx is an equivalent of the Phoronix test pts/nginx, and not a Phoronix result. Where it shares
  a machine with its load generator, judge it by server_seconds_per_request. The rate then includes
  the generator's work, and on one CPU the tail latency mostly shows how the two take turns.
category: application
family: server
packages: nginx
directory: ${folder:benchmarks}/nginx
files: .
server: sh start.sh
command: >-
  wrk --threads 1 --connections $connections --duration 1h --timeout 1m --latency
  --script stop-after.lua http://$SERVER_ADDRESS:$PORT/payload -- $((2000 * HARNESS_EFFORT))
parser: wrk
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
        bombardier --connections $connections --requests $((2000 * HARNESS_EFFORT))
        --timeout 1m --latencies --print result --format json http://$SERVER_ADDRESS:$PORT/payload
      parser: bombardier

description: memcached under memcaslap; our addition to the set, not a Phoronix result
notes: >-
  memcached is our addition: it is not in the Midas paper's Phoronix set, and not a Phoronix result.
  Where it shares a machine with its load generator, judge it by server_seconds_per_request.
category: application
family: server
packages: [memcached, libmemcached-tools]
build: measure-idle
directory: ${folder:benchmarks}/applications
files: [common.sh, memcached]
server: sh memcached/start.sh
command: measure-idle sh memcached/load.sh
parser: memcaslap
instructions: 1.7e9
params:
  size: 1024
  connections: 16
  threads: 1

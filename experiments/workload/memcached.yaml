description: memcached under memcaslap; our addition to the set, not a Phoronix result
notes: >-
  memcached is our addition: it is not in the Midas paper's Phoronix set, and not a Phoronix result.
  Where it shares a machine with its load generator, judge it by the server's own cost for a request.
category: application
family: server
packages: [memcached, libmemcached-tools]
build:
  - measure-idle
  - name: from-connect
    inputs: ["${folder:benchmarks}/applications/from-connect.c", "${folder:benchmarks}/measured.h"]
    command: $CC -O2 -Wall -Wextra -shared -fPIC -o from-connect.so from-connect.c
    products: from-connect.so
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

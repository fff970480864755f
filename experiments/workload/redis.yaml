description: Redis under redis-benchmark; an equivalent of pts/redis, not a Phoronix result
notes: >-
  redis is an equivalent of the Phoronix test pts/redis, and not a Phoronix result. Redis shares the
  machine with its load generator, so judge it by the server's own cost for a request.
category: application
family: server
packages: [redis-server, redis-tools]
build: measure-idle
directory: ${folder:benchmarks}/applications
files: [common.sh, redis]
server: sh redis/start.sh
command: measure-idle sh redis/load.sh
parser: redis-benchmark
instructions: 9e8
choices:
  test: &all [GET, SET]
# As in pts/redis-1.3.1, which leaves the size to redis-benchmark.
params:
  test: *all
  size: 3
  connections: 50
  pipeline: 32

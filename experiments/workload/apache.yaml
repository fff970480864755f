description: Apache serving one static file to ab; an equivalent of pts/apache, not a Phoronix result
notes: >-
  apache is an equivalent of the Phoronix test pts/apache, and not a Phoronix result. Where it
  shares a machine with its load generator, judge it by the server's own cost for a request.
category: application
family: server
packages: [apache2-bin, apache2-utils]
build: measure-idle
directory: ${folder:benchmarks}/applications
files: [common.sh, apache]
server: sh apache/start.sh
command: measure-idle sh apache/load.sh
parser: ab
instructions: 7e8
# The connections are as in pts/apache-1.7.2.
params:
  size: 1000
  connections: 100
  keep_alive: "off"

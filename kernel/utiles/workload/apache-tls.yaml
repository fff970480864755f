description: Apache under ab, with a whole TLS 1.2 handshake of DHE-RSA-AES256-GCM-SHA384 for each request
notes: >-
  Apache shares the machine with ab, so judge apache-tls by the server's own cost for a request.
category: application
family: server
packages: [apache2-bin, apache2-utils]
build: [server-key, key-tiles, shell-functions]
directory: ../workloads
files: tls/apache.conf
server: sh tls/start.sh
command: sh tls/load.sh $((requests * HARNESS_EFFORT))
parser: ab
timeout: 1800
# More handshakes at once than there are domains.
params: {size: 1000, connections: 20, requests: 40}

nginx-tls:
  description: nginx under ab, with keep-alive and ECDHE-RSA-AES256-GCM-SHA384
  category: application
  family: server
  systems: &measured [baseline, capacity]
  build: [capacity-nginx, server-key, shell-functions]
  packages: apache2-utils
  files: run
  server: sh run/nginx.sh
  command: sh run/load.sh $((total * HARNESS_EFFORT / size))
  parser: ab
  metric: server_seconds_per_request
  timeout: 1800
  params:
    size: [16KiB, 32KiB, 64KiB, 128KiB, 256KiB, 512KiB, 1MiB]
    total: 16777216
    connections: 1
    workers: 1
ssh: &client
  description: One login with OpenSSH's client, the server's work included
  category: application
  systems: *measured
  build: [capacity-ssh, stopwatch, with-server, shell-functions]
  packages: openssh-server
  files: run
  command: sh run/serve.sh ssh
  parser: metrics
wget:
  <<: *client
  description: One download with wget, the server's work included
  build: [capacity-wget, stopwatch, with-server, shell-functions]
  packages: []
  command: sh run/serve.sh wget
  params: {size: 1MiB}
operations:
  <<: *client
  description: Signings and authentications in each domain, from the start to one finished request
  category: null
  systems: [capacity]
  build: [capacity-nginx, capacity-ssh, capacity-wget, server-key, stopwatch, with-server, shell-functions]
  packages: [apache2-utils, openssh-server]
  command: sh run/count.sh $application
  env: {size: 1048576, requests: 1, connections: 1, workers: 1}
  params: {application: [nginx, ssh, wget]}

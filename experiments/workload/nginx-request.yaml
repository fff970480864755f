description: One request to nginx for a static file, on one CPU; brief enough for a simulated core
notes: >-
  In nginx-request, the server's figure is all of a request's time that the client did not use.
  The figures for each operation include the client.
category: application
packages: nginx
directory: ${folder:benchmarks}/nginx
files: .
build:
  - with-server
  - name: nginx-requests
    inputs:
      - ${folder:benchmarks}/nginx-requests.c
      - ${folder:benchmarks}/bench.h
      - ${folder:benchmarks}/measured.h
      - ${folder:benchmarks}/simulated
    command: $CC $CFLAGS -o nginx-requests nginx-requests.c
    products: nginx-requests
command: with-server "sh start.sh" "exec nginx-requests $size" leave
env: {workers: 1}
parser: metrics
marks_set_up: true
instructions: 3e6
params:
  size: [20, 10000]

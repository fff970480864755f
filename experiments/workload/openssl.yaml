description: RSA 4096 signatures by OpenSSL; an equivalent of pts/openssl, not a Phoronix result
notes: >-
  openssl is an equivalent of the Phoronix test pts/openssl, and not a Phoronix result. It stops
  `openssl speed` after a number of signatures, on one processor.
category: application
packages: openssl
build:
  name: openssl-stop-after
  inputs: ["${folder:benchmarks}/applications/openssl/stop-after.c", "${folder:benchmarks}/bench.h", "${folder:benchmarks}/measured.h"]
  command: $CC -O2 -Wall -Wextra -shared -fPIC -o stop-after.so stop-after.c -ldl
  products: stop-after.so
directory: ${folder:benchmarks}/applications
files: common.sh
command: sh openssl/run.sh
parser: metrics
instructions: 5e9

description: The library that keeps OpenSSL's private keys in tiles, and the probes for them
uses: libutiles
inputs:
  - ../workloads/tls/key-tiles.h
  - ../workloads/tls/vault.c
  - ../workloads/tls/rsa.c
  - ../workloads/tls/dh.c
  - ../workloads/tls/over-read.c
  - ../workloads/tls/session-key.c
libraries: libssl-dev
command: |
  multiarch=$($CC -print-multiarch)
  flags="-O2 -Wall -Wextra -Wno-unused-parameter -D_GNU_SOURCE -shared -fPIC"
  flags="$flags -idirafter $SYSROOT/usr/include -idirafter $SYSROOT/usr/include/$multiarch"
  $CC $flags -fvisibility=hidden -ftls-model=initial-exec -o key-tiles.so vault.c rsa.c dh.c \
      libutiles.a "$SYSROOT/usr/lib/$multiarch"/libssl.so "$SYSROOT/usr/lib/$multiarch"/libcrypto.so
  $CC $flags -o over-read.so over-read.c
  $CC $flags -o session-key.so session-key.c "$SYSROOT/usr/lib/$multiarch"/libcrypto.so
products: [key-tiles.so, over-read.so, session-key.so]

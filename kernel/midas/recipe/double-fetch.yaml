description: The probes for Midas
inputs: [../checks/probe, ../checks/src/lib/test_midas.h]
toolchain: gcc
command: $CC $CFLAGS -Wno-unused-parameter -D_GNU_SOURCE -o double-fetch *.c
products: double-fetch

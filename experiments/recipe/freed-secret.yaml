description: A probe that looks for a secret in the pages that it has freed
inputs: ${folder:benchmarks}/freed-secret.c
command: $CC $CFLAGS -o freed-secret freed-secret.c
products: freed-secret

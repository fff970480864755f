description: The probe for the example patch in kernel/example
inputs: ../checks/writable-code.c
command: $CC $CFLAGS -o writable-code writable-code.c
products: writable-code

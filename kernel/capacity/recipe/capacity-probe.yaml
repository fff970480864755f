description: Capacity's probes, with its instrumentation and without
uses: capacity-compilers
inputs: [../checks/probe, ../lib/example.c]
command: |
  tar xf capacity-toolchain.tar
  toolchain/bin/capacity-cc -O2 -Wall -Werror -o capacity-example example.c && rm example.c
  for flavour in plain capacity; do
    toolchain/bin/$flavour-cc -O2 -D_GNU_SOURCE -Wall -Wextra -Werror -Wno-unused-parameter \
        -Wno-missing-field-initializers -Wno-inline-asm -o probe.$flavour *.c
  done
products: [probe.plain, probe.capacity, capacity-example]

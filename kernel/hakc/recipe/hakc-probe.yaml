description: The probe that asks HAKC's test modules for an access
inputs: [../checks/probe.c, ../src/arch/arm64/hakc/test/message.h]
toolchain: gcc
command: $CC $CFLAGS -Werror -o hakc-probe probe.c
products: hakc-probe

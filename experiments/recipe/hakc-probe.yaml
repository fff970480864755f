description: The probe that asks HAKC's test modules for an access
inputs: [../../kernel/hakc/checks/probe.c, ../../kernel/hakc/src/arch/arm64/hakc/test/message.h]
command: $CC $CFLAGS -Werror -o hakc-probe probe.c
products: hakc-probe

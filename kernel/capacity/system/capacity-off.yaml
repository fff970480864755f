defaults: [capacity]
description: The Capacity kernel with nothing checked, and programs with no instrumentation
boot_args: capacity.enforce=0
boot_log_has: "capacity: not enforcing"
env: {FLAVOUR: plain}

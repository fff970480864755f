description: Capacity, enforcing, with instrumented programs. It needs the kernel capacity-base.
overlay: ../src
patches: ../patches
config: ../capacity.config
boot_log_has: "capacity: enforcing"
env: {FLAVOUR: capacity}
counters: /proc/capacity

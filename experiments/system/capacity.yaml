description: Capacity, enforcing, with instrumented programs. It needs the kernel capacity-base.
overlay: ../../kernel/capacity/src
patches: ../../kernel/capacity/patches
config: ../../kernel/capacity/capacity.config
boot_log_has: "capacity: enforcing"
env: {FLAVOUR: capacity}
counters: /proc/capacity

description: No page-table isolation, and no zeroing of memory
boot_args: pti=off init_on_alloc=0 init_on_free=0
boot_log_has: "heap alloc:off, heap free:off"

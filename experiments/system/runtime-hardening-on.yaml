description: Page-table isolation, and zeroing on allocation and on free
boot_args: pti=on init_on_alloc=1 init_on_free=1
boot_log_has:
  - "page tables isolation: enabled"
  - "heap alloc:on, heap free:on"

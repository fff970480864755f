description: Midas as published, with a snapshot of each page that a system call reads
overlay: ../src
patches: ../patches
config: ../midas.config
boot_args: midas=pages
boot_log_has: "midas: the mode is 'pages'"
counters: /proc/midas
# The kinds of work in the paper's Figure 2.11, and the TLB flushes that its text gives.
# The functions are x86's and RISC-V's.
breakdown:
  user copy: >-
    midas_(copy_\w+|csum_payload|fault_in_payload|get_word|strncpy_from_user)|_copy_from_user|copyin|strncpy_from_user|strnlen_user|__get_user_\w+
  page fault: asm_exc_page_fault|do_page_fault
  end of call: midas_release_(extras|snapshots)
  file system: generic_perform_write|zero_user_segments
  TLB flush: flush_tlb_(mm_range|mm|page|range)

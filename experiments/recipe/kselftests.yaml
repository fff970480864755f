description: Linux's own selftests for memory management, futexes and seccomp
kernel: linux-5.10
packages: libcap-dev
command: |
  tests=$KERNEL_SOURCE/tools/testing/selftests
  for source in "$tests"/futex/functional/*.c; do
      $CC $CFLAGS -w -D_GNU_SOURCE -I"$tests" -I"$tests/futex/include" \
          -o "$(basename "$source" .c)" "$source"
  done
  # Their makefiles do not optimise, and some of the tests rely on that.
  for name in compaction_test gup_benchmark hugepage-mmap hugepage-shm \
      map_fixed_noreplace map_hugetlb map_populate mlock-random-test mlock2-tests \
      mremap_dontunmap on-fault-limit userfaultfd virtual_address_range; do
      $CC $CFLAGS -w -O0 -o $name "$tests/vm/$name.c" -lcap
  done
  $CC $CFLAGS -w -O0 -o seccomp_bpf "$tests/seccomp/seccomp_bpf.c" -lcap
products:
  [compaction_test, gup_benchmark, hugepage-mmap, hugepage-shm, map_fixed_noreplace,
   map_hugetlb, map_populate, mlock-random-test, mlock2-tests, mremap_dontunmap, on-fault-limit,
   userfaultfd, virtual_address_range, seccomp_bpf, futex_requeue_pi,
   futex_requeue_pi_mismatched_ops, futex_requeue_pi_signal_restart, futex_wait_timeout,
   futex_wait_wouldblock, futex_wait_uninitialized_heap, futex_wait_private_mapped_file]

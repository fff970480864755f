system-calls: &calls
  description: System calls in a domain, on private descriptors
  systems: &measured [baseline, capacity]
  build: capacity-benchmarks
  command: calls.$FLAVOUR $test
  parser: metrics
  params:
    test:
      [socket, setsockopt, bind, listen, accept4, recvfrom, openat, read, pwrite64, pread64, fstat,
       fcntl, dup3, lseek, mmap, getpid]
api:
  <<: *calls
  description: Capacity's own calls, against the nearest that plain Linux has
  params: {test: [malloc_free, exit_enter, delegate_ptr, delegate_fd, limit_fd]}
kernels:
  <<: *calls
  description: The instrumentation alone, on compute kernels
  command: kernels.$FLAVOUR $test
  params: {test: [sort-numbers, sort-strings, fourier, solve, huffman, search-tree]}

use: capacity-checks
description: Capacity against unpatched Linux and unchanged programs, on arm64
notes: >-
  An instruction count prices a signature, a tag and a change of key at one each, and checks tags for
  nothing. nginx shares the machine with ab, so judge it by server_seconds_per_request.
notebook: ../../notebooks/capacity.ipynb
target: {use: qemu, memory_mib: 768}

workloads:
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
  syscalls:
    description: What a process that does not use Capacity pays
    systems: *measured

  nginx-tls:
    description: nginx under ab, with keep-alive and ECDHE-RSA-AES256-GCM-SHA384
    category: application
    family: server
    systems: *measured
    build: [capacity-nginx, server-key]
    packages: apache2-utils
    directory: ../../benchmarks
    files: &scripts [applications/common.sh, capacity/run]
    server: sh capacity/run/nginx.sh
    command: sh capacity/run/load.sh $((total * HARNESS_EFFORT / size))
    parser: ab
    metric: server_seconds_per_request
    timeout: 1800
    params:
      size: [16KiB, 32KiB, 64KiB, 128KiB, 256KiB, 512KiB, 1MiB]
      total: 16777216
      connections: 1
      workers: 1
  ssh: &client
    description: One login with OpenSSH's client, the server's work included
    category: application
    systems: *measured
    build: [capacity-ssh, stopwatch, with-server]
    packages: openssh-server
    directory: ../../benchmarks
    files: *scripts
    command: sh capacity/run/serve.sh ssh
    parser: metrics
  wget:
    <<: *client
    description: One download with wget, the server's work included
    build: [capacity-wget, stopwatch, with-server]
    packages: []
    command: sh capacity/run/serve.sh wget
    params: {size: 1MiB}
  operations:
    <<: *client
    description: Signings and authentications in each domain, from the start to one finished request
    category: null
    systems: [capacity]
    build: [capacity-nginx, capacity-ssh, capacity-wget, server-key, stopwatch, with-server]
    packages: [apache2-utils, openssh-server]
    command: sh capacity/run/count.sh $application
    env: {size: 1048576, requests: 1, connections: 1, workers: 1}
    params: {application: [nginx, ssh, wget]}
repeats: 3

# From the paper that kernel/capacity/README.md cites. It is a time on an Apple M1, with stand-ins for MTE.
claims:
  nginx:
    {source: Capacity section 7.3, fidelity: hardware, tolerance: 5, system: capacity,
     workload: nginx-tls, metric: requests_per_second, published: 1.17}

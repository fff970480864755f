description: OSBench's five tests, in our own implementation
category: micro
build:
  name: osbench
  inputs: ["${folder:benchmarks}/osbench.c", "${folder:benchmarks}/bench.h", "${folder:benchmarks}/measured.h", "${folder:benchmarks}/simulated"]
  command: $CC $CFLAGS -o osbench osbench.c
  products: osbench
command: osbench $test
parser: metrics
marks_set_up: true
instructions: 2.5e6
choices:
  test: &all [files, threads, processes, programs, allocations]
params:
  test: *all

with_upstream:
  description: OSBench's five tests, from upstream binaries
  notes: >-
    osbench ran the OSBench binaries that were given, and not our own implementation. Each runs
    for five seconds and reports its fastest round.
  build: []
  instructions: 5e9
  binaries:
    create_files: {test: files}
    create_threads: {test: threads}
    create_processes: {test: processes}
    launch_programs: {test: programs}
    mem_alloc: {test: allocations}
  command: '"$BINARY"'
  parser: osbench
  cases:
    test:
      files:
        command: folder=$(mktemp -d) && trap 'rm -rf "$folder"' EXIT && "$BINARY" "$folder"
      threads: {}
      processes: {}
      programs: {}
      allocations: {}

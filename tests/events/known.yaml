target: {accel: icount}
seed: 1
repeats: 1
systems: [baseline]
workloads:
  known:
    build:
      name: known
      inputs: [known.c, "${folder:benchmarks}/bench.h", "${folder:benchmarks}/measured.h"]
      command: $CC $CFLAGS -o known known.c
      products: known
    command: known $case
    parser: metrics
    params:
      case: [instructions, calls, barriers, atomics, special, fresh 512, pages 16, pages 256, pages 8192,
             lines 16, lines 192, lines 49152, turns 0, turns 16, turns 256, drops 0, drops 16,
             naps 1, naps 50]

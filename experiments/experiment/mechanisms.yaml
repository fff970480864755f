use: mechanisms-x86
description: The same workloads and probes on every mechanism, each against no protection on its own target

systems:
  arm-none: {use: backend-none, baseline: arm-none, kernel: utiles-base, target: {use: qemu}}
  utiles: backend-utiles

  arm64-none:
    use: backend-none
    baseline: arm64-none
    kernel: capacity-base
    target: {use: qemu}
    build_with:
      uses: capacity-toolchain
      first: tar xf capacity-toolchain.tar && CC=toolchain/bin/plain-cc
  capacity: backend-capacity

  rocket-none:
    use: backend-none
    baseline: rocket-none
    core: {simulator: rocket-simulator, firmware: securecells-runtime}
    target: {use: verilator, max_cycles: 400000000}
    build_with:
      uses: securecells-runtime
      tools: [riscv64-unknown-elf-gcc, python3]
      first: |
        tar xf runtime.tar
        monolithic() { sh runtime/securecells-cc program "$@" && mv program.sv39 program; }
        COMPILE=monolithic
    expect: {file: unsupported, proc-mem: unsupported}
  securecells: backend-securecells

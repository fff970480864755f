defaults:
  - backend-none
  - /target: verilator
  - _self_

description: No protection
baseline: rocket-none
core: {simulator: rocket-simulator, firmware: securecells-runtime}
target: {max_cycles: 400000000}
build_with:
  uses: securecells-runtime
  tools: [riscv64-unknown-elf-gcc, python3]
  first: |
    tar xf runtime.tar
    monolithic() { sh runtime/securecells-cc program "$@" && mv program.sv39 program; }
    COMPILE=monolithic
expect: {file: unsupported, proc-mem: unsupported}

#!/bin/sh
# Usage: build.sh SIMULATOR VERILOG. Run beside the C++ sources.
# Verilator gets the design as schedule/ rewrites it, which is faster and takes the same cycles.
# It gets the design as it is with PLAIN=1, with WAVEFORM=1, which can write a waveform, and with
# ASSERTIONS=1, which keeps Rocket's own.
set -eu
simulator=$1 verilog=$2
UNSUPPORTED=3

# Its own script would look for these where the host's package puts them.
prefix=$(dirname "$(readlink -f "$(command -v verilator_bin)")")/..
export VERILATOR_ROOT="$prefix/share/verilator"

# Usage: compile PROGRAM OPTIMISATION VERILATOR_ARGUMENT...
compile() {
    program=$1 level=$2
    shift 2
    verilator_bin --cc --exe --build -j "${JOBS:-1}" --top-module Top \
        --Mdir "$program.objects" -o "../$program" \
        -O3 --x-assign 0 --x-initial 0 -Wno-fatal -Wno-lint -Wno-style \
        -CFLAGS '-std=c++17 -Wall -Wextra' \
        -MAKEFLAGS "OPT_FAST=$level OPT_SLOW=-O0 OPT_GLOBAL=$level" \
        "$@" "$PWD"/*.cpp
}

compile_plain() {
    checks=-DSYNTHESIS
    [ -z "${ASSERTIONS:-}" ] || checks="-DPRINTF_COND=0 -DSTOP_COND=1"
    # shellcheck disable=SC2086 # One word for each flag.
    compile "$simulator" -O2 $checks ${WAVEFORM:+--trace} "$verilog"
}

# Leaves activity.txt, even if the core is too broken to finish the program.
train() {
    riscv64-unknown-elf-as -march=rv64gc -o training.o training.S
    riscv64-unknown-elf-ld -n -Ttext=0x80000000 -o training.elf training.o
    compile probed -O0 --output-split 0 probed.sv
    ./probed --max-cycles=40000 training.elf || true
}

compile_scheduled() {
    python3 -B -m schedule design.sv activity.txt >scheduled.sv
    # These passes take no account of what a task reads and writes outside itself.
    compile "$simulator" -O2 --output-split 200000 -Wno-IMPURE -CFLAGS -Wno-unused \
        -fno-life -fno-life-post -fno-localize -fno-merge-cond -fno-reorder -fno-split scheduled.sv
}

if [ -n "${PLAIN:-}${WAVEFORM:-}${ASSERTIONS:-}" ]; then
    compile_plain
    exit
fi
verilator_bin -E -P -DSYNTHESIS "$verilog" >design.sv
status=0
python3 -B -m schedule design.sv >probed.sv || status=$?
case $status in
0) train; compile_scheduled ;;
"$UNSUPPORTED") compile_plain ;;
*) exit "$status" ;;
esac

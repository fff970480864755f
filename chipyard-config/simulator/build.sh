#!/bin/sh
# Usage: build.sh SIMULATOR VERILOG. Run beside the C++ sources.
# WAVEFORM=1 builds one that can write a waveform, and is slower. ASSERTIONS=1 keeps Rocket's own.
set -eu
simulator=$1 verilog=$2

checks=-DSYNTHESIS
[ -z "${ASSERTIONS:-}" ] || checks="-DPRINTF_COND=0 -DSTOP_COND=1"
# Its own script would look for these where the host's package puts them.
prefix=$(dirname "$(readlink -f "$(command -v verilator_bin)")")/..
export VERILATOR_ROOT="$prefix/share/verilator"
# shellcheck disable=SC2086 # One word for each flag.
verilator_bin --cc --exe --build -j "${JOBS:-1}" --top-module Top -o "../$simulator" \
    -O3 --x-assign 0 --x-initial 0 -Wno-fatal -Wno-lint -Wno-style $checks ${WAVEFORM:+--trace} \
    -CFLAGS '-std=c++17 -Wall -Wextra' -MAKEFLAGS 'OPT_FAST=-O2 OPT_SLOW=-O0 OPT_GLOBAL=-O1' \
    "$verilog" "$PWD"/*.cpp

#!/bin/sh
# Times gcc on the files that pack-part.sh packed. Kbuild is left out: its start alone, which
# probes the compiler many times, would outweigh so few files.
. ./common.sh
builds=$PWD/kernel-compile/builds.sh
part=$(product linux-part.tar)
enter_scratch
tar -xof "$part"
COMPILER_HEADERS=$(gcc -print-file-name=include)
export COMPILER_HEADERS CC=gcc

stopwatch seconds_per_build "$HARNESS_EFFORT" sh "$builds" "$HARNESS_EFFORT"

# Another version of gcc than the host's gives other bytes, but must define the same symbols.
if { gcc --version && as --version; } | cmp -s - toolchain; then
    compared=bytes
    summary() { sha256sum <"$1"; }
else
    compared=symbols
    summary() { nm --defined-only --extern-only --format=just-symbols "$1"; }
fi
for object in expected/*.o; do
    wanted=$(summary "$object")
    for number in $(seq "$HARNESS_EFFORT"); do
        [ "$(summary "out-$number/${object#*/}")" = "$wanted" ] ||
            fail "wrong result: the $compared of ${object#*/} differ from the host's build"
    done
done
echo "The objects have the same $compared as the host's."

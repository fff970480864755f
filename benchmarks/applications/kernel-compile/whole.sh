#!/bin/sh
# Usage: whole.sh CONFIG
# Times one whole build of Linux by Kbuild, on every processor, whatever the effort.
. ./common.sh
NEEDED_KIB=1800000
source=$(product linux-source.tar.gz)
enter_scratch
[ "$(df -Pk . | awk 'NR == 2 { print $4 }')" -ge $NEEDED_KIB ] ||
    fail "a whole build needs 1.8 GB in ${TMPDIR:-/tmp}. In a guest, set target.memory_mib=4096."
tar -xzof "$source"

unset MAKEFLAGS MFLAGS KBUILD_OUTPUT ARCH CROSS_COMPILE
export KBUILD_BUILD_TIMESTAMP=2026-01-01 KBUILD_BUILD_USER=harness KBUILD_BUILD_HOST=harness
make -s "$1" >/dev/null

stopwatch seconds_per_build 1 make -s -j"$(nproc)" AWK=mawk

expect "the number of start_kernel symbols" "$(nm vmlinux | grep -c ' T start_kernel$')" 1
[ -s "$(make -s image_name)" ] || fail "wrong result: the build made no boot image"

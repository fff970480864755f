#!/bin/sh
# SPDX-License-Identifier: MIT
# Adds Linux's headers, libgcc and libcapacity to toolchain/. $SOURCE is tcc's.
set -eu
PATH=$PWD/toolchain/bin:$PATH
mkdir -p toolchain/include toolchain/lib
for headers in linux/version.h asm/unistd.h asm-generic/unistd.h; do
    found=$(echo "#include <$headers>" | $CC -M -x c - | grep -o "[^ ]*/$headers" | head -n 1)
    cp -RL "$(dirname "$found")" toolchain/include
done
cp capacity.h toolchain/include
cp linux/capacity.h toolchain/include/linux

# Two of libgcc's routines for long double use x18, so tcc's stand in for them.
cp "$($CC -print-libgcc-file-name)" toolchain/lib
plain-cc -O2 -w -D__riscv -c -o quad.o "$SOURCE/lib/lib-arm64.c"
llvm-objcopy-14 --keep-global-symbol=__multf3 --keep-global-symbol=__divtf3 quad.o
llvm-ar-14 d toolchain/lib/libgcc.a multf3.o divtf3.o
llvm-ar-14 rs toolchain/lib/libgcc.a quad.o
if llvm-objdump-14 -d toolchain/lib/libgcc.a | grep -qE '\b[xw]18\b'; then
    echo "This libgcc uses x18 in a routine that kernel/capacity/lib/build.sh does not replace." >&2
    exit 1
fi

flags="-O2 -Wall -Wextra -Werror -D_GNU_SOURCE"
for compiler in toolchain/bin/*-cc; do
    flavour=$(basename "$compiler" -cc)
    # shellcheck disable=SC2086
    $flavour-cc $flags -c frames.c heap.c monitor.c
    llvm-ar-14 rcsD "toolchain/$flavour/lib/libcapacity.a" frames.o heap.o monitor.o
done
[ -d toolchain/counting ] || exit 0
# shellcheck disable=SC2086
capacity-cc $flags -c counts.c
llvm-ar-14 rsD toolchain/counting/lib/libcapacity.a counts.o

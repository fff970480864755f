#!/bin/sh
# SPDX-License-Identifier: MIT
# Usage: build.sh FLAVOUR... Builds musl from $SOURCE with each compiler, into toolchain/.
# plain-cc's has no patch.
set -eu
mkdir -p toolchain/bin
cp capacity.so capacity-scan toolchain/bin
cp -R "$SOURCE" patched
chmod -R u+w patched
cp -R src/. patched
cat patches/*.patch | patch -s -d patched -p1

for flavour; do
    source=$PWD/patched prefix=$PWD/toolchain
    [ $flavour != plain ] || source=$SOURCE
    cp capacity-cc "toolchain/bin/$flavour-cc"
    mkdir -p "build-$flavour"
    (
        cd "build-$flavour"
        sh "$source/configure" --target=aarch64-linux-musl --disable-shared --disable-wrapper \
            "--prefix=$prefix/$flavour" "CC=$prefix/bin/$flavour-cc" CFLAGS=-O2 \
            AR=llvm-ar-14 RANLIB=llvm-ranlib-14
        make -s "-j$JOBS" install
    )
done

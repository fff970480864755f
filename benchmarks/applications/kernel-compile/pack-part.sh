#!/bin/sh
# Usage: pack-part.sh OBJECT...
# shellcheck disable=SC2016,SC1003 # The commands keep their variables for later.
# Builds those objects of a defconfig kernel, and packs into linux-part.tar what it takes to
# compile them again: Kbuild's own commands, the files that they read, and the objects to compare.
set -eu

# Prints Kbuild's command for an object, changed so that it runs in any place.
portable_command() {
    sed -n 's/^cmd_[^ ]* := //p' "build/$(dirname "$1")/.$(basename "$1").cmd" | sed \
        -e 's|^[^ ]*|$CC|' \
        -e "s|$(pwd -P)/source|../source|g" \
        -e 's|-isystem [^ ]*|-isystem "$COMPILER_HEADERS"|' \
        -e 's|-Wp,-MM\{0,1\}D,[^ ]*|-MMD|' \
        -e "s| -o $1 | -o \"\$OUT/$(echo "$1" | tr / -)\" |"
}

cp -rs "$KERNEL_SOURCE/." source # Kbuild refuses a path with spaces, which the cache's may have.
make -s -C source O="$PWD/build" CC="$CC" defconfig
make -s -C build -j"$JOBS" CC="$CC" "$@"

mkdir -p part/build part/expected
for object; do
    portable_command "$object"
done >part/compile.sh
COMPILER_HEADERS=$($CC -print-file-name=include)
export COMPILER_HEADERS OUT="$PWD/part/expected"
(cd build && sh -e ../part/compile.sh)

# Each .d file is a rule for make: the object, and then every file that went into it.
cat part/expected/*.d | tr -s ' \\' '\n' | grep -v ':$' | sort -u | while read -r file; do
    install -D -m 644 "build/$file" "part/build/$file"
done
rm part/expected/*.d
{ $CC --version && "$($CC -print-prog-name=as)" --version; } >part/toolchain
tar -cf linux-part.tar --sort=name --mtime=@0 --owner=0 --group=0 -C part .

#!/bin/sh
# Usage: sources.sh CHECKOUT
# Prints a hash of a Chipyard's hardware sources. git would miss a new file, and the second edit.
cd "$1" || exit
find generators sims/firesim/sim \( -name .git -o -name target -o -name generated-src -o -name output \) -prune -o \
    -type f \( -name '*.scala' -o -name '*.v' -o -name '*.sv' -o -name '*.vh' -o -name '*.svh' \) -print0 2>/dev/null |
    LC_ALL=C sort -z | xargs -0r sha256sum | sha256sum | cut -c 1-16

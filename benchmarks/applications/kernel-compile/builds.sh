#!/bin/sh
# Usage: builds.sh COUNT
# The timed part of part.sh. It compiles into out-1, out-2 and so on.
set -eu
cd build
for number in $(seq "$1"); do
    mkdir "../out-$number"
    OUT=../out-$number sh -e ../compile.sh
done

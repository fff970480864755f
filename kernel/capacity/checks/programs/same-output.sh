#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Usage: same-output.sh PROGRAM. Each instrumented build must print what the plain one does.
set -eu
cd "$(mktemp -d)"
tar xf "$(dirname "$0")/programs.tar"
"./$1.plain-O0" >expected
[ -s expected ]
for build in plain-O2 capacity-O0 capacity-O2; do
    "./$1.$build" >found
    diff expected found
done
for build in capacity-O0 capacity-O2; do
    PROTECT=1 "./$1.$build" >found
    diff expected found
done
echo "outcome: allowed"

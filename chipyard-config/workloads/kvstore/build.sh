#!/bin/sh
# Usage: build.sh [-DNAME=VALUE...]. Run beside these sources, runtime.tar and the runtime's string.c.
# Makes the programs `shared` and `isolated`, each with the prepared stores in it.
set -eu
tar -xf runtime.tar

"${CC:-cc}" -O2 -Wall -Wextra -Werror -DSTORE_NOTES_USES "$@" -o prepare \
    host/prepare.c hash.c load.c store.c
./prepare prepared.bin

# Where a loop lies can move a request by 50 cycles. So branch targets are aligned, and the code that
# all builds share, memcpy() included, comes first and lies at the same place in its page in each.
common="string.c hash.c store.c load.c client.c interface.c driver.c probes.c storage.c"
flags="-Werror -falign-functions=4 -falign-jumps=4 -falign-loops=4"
flags="$flags -fno-tree-loop-distribute-patterns" # Or memset() would call itself.
# shellcheck disable=SC2086 # One word for each file and flag.
{
    sh runtime/securecells-cc shared $flags "$@" $common shared.c prepared.S
    sh runtime/securecells-cc isolated $flags -DISOLATED "$@" $common isolated.c prepared.S
}

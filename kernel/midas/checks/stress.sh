#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Usage: stress.sh SECONDS
# Runs stress-ng's memory, fork, futex and file stressors, and then looks for what Midas left.
# The harness watches the kernel's log for warnings and lock-ups.
set -eu
seconds=$1
[ "$seconds" -ge 10 ] || { echo "It needs 10 seconds or more: one for each round" >&2 && exit 2; }

# Those of a round run at once, two instances of each. Each round mixes the four kinds.
set -- \
    'vm mmap fork futex hdd' \
    'mremap madvise vfork pthread iomix' \
    'mmapfork mprotect clone futex fallocate' \
    'vm-rw vm-splice forkheavy sem sendfile' \
    'shm memfd exit-group futex aio' \
    'userfaultfd pageswap kill mutex msync' \
    'mmapmany mlock fork sock splice' \
    'rmap tlb-shootdown signal poll fpunch' \
    'mmaphuge fault vfork pipe readahead' \
    'vm mmapfixed zombie udp copy-file'

counter() { sed -n "s/^$1 //p" /proc/midas; }
live() { echo "$(counter live_snapshots) snapshots and $(counter live_versions) versions"; }

# Beside the stressors, calls that do fetch twice and verify what they get.
outcomes=$(mktemp)
fetch_twice_forever() {
    while :; do
        for probe in thread process file-write-tmpfs proc-mem mmap fork-private partial-overlaps; do
            echo "$probe: $(BUSY=1 double-fetch $probe 2>&1)" >>"$outcomes"
        done
    done
}

EXT4_MIB=256 SWAP_MIB=128 sh prepare.sh
echo 1 >/sys/kernel/mm/ksm/run
# A sleeping call, such as init's, rightly holds some.
before=$(live)

for round in "$@"; do
    arguments=
    for stressor in $round; do arguments="$arguments --$stressor 2"; done
    fetch_twice_forever &
    fetcher=$!
    # shellcheck disable=SC2086 # Several words.
    stress-ng $arguments --timeout $((seconds / $#)) --verify --temp-path /mnt/ext4 \
        --vm-bytes 32M --mmap-bytes 16M --mremap-bytes 16M --vm-rw-bytes 8M --shm-bytes 8M \
        --memfd-bytes 8M --msync-bytes 4M --userfaultfd-bytes 8M --hdd-bytes 16M \
        --iomix-bytes 16M --fallocate-bytes 16M --readahead-bytes 16M --copy-file-bytes 128M \
        --oom-avoid --pthread-max 32 --clone-max 32 --zombie-max 64 >&2
    # Whatever call the probe is in, it must let go.
    kill "$fetcher"
    killall -q -KILL double-fetch || true
    if grep -v 'outcome: blocked' "$outcomes" >&2; then exit 1; fi
done
[ -s "$outcomes" ] || { echo "No probe finished. Give it more seconds." >&2 && exit 1; }

for _ in 1 2 3 4 5 6 7 8 9 10; do
    sleep 1
    after=$(live)
    if [ "$after" = "$before" ]; then
        echo "metric: probes_blocked $(wc -l <"$outcomes") count"
        exit
    fi
done
echo "Midas held $before at the start, and holds $after now" >&2
exit 1

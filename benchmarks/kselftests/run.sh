#!/bin/sh
# SPDX-License-Identifier: MIT
# Usage: run.sh vm|futex|seccomp
# Runs one group of Linux's selftests, and counts their results. Any failure fails it, and so
# do more skips than $MOST_SKIPPED, if that is set.
passed=0 failed=0 skipped=0
log=$(mktemp)

# A program that reports its cases counts as those; any other, as one.
try() {
    "$@" >"$log" 2>&1
    status=$?
    skips=$(grep -c '^ok .*# \(SKIP\|XFAIL\)' "$log")
    passes=$(($(grep -c '^ok ' "$log") - skips))
    failures=$(grep -c '^not ok ' "$log")
    case $status in
    0) [ $((passes + skips)) -gt 0 ] || passes=1 ;;
    4) [ "$skips" -gt 0 ] || skips=1 ;;
    *) [ "$failures" -gt 0 ] || failures=1 ;;
    esac
    echo "$*: $passes passed, $failures failed, $skips skipped"
    [ "$failures" -eq 0 ] || { grep -B5 '^not ok ' "$log" || tail -n 20 "$log"; } >&2
    passed=$((passed + passes)) failed=$((failed + failures)) skipped=$((skipped + skips))
}

# Left out: khugepaged and userfaultfd's hugetlb mode, which fail on unpatched Linux 5.10;
# transhuge-stress, which never ends; and those that need 1 GiB pages, five-level paging,
# protection keys, the hugetlb controller or a module of their own.
vm() {
    echo 160 >/proc/sys/vm/nr_hugepages
    mkdir huge
    mount -t hugetlbfs none huge
    try hugepage-mmap
    try hugepage-shm
    try map_hugetlb
    # run_vmtests uses 128 MiB and 32 bounces, which is very slow under emulation.
    try userfaultfd anon 8 16
    try userfaultfd shmem 8 16
    umount huge
    echo 0 >/proc/sys/vm/nr_hugepages

    try gup_benchmark -U
    try gup_benchmark -b
    try start-stop-daemon -S -c nobody -x "$(command -v on-fault-limit)"
    for test in map_fixed_noreplace map_populate mlock-random-test mlock2-tests mremap_dontunmap \
        virtual_address_range compaction_test; do
        try "$test"
    done
}

futex() {
    for options in '' -b -l -o '-b -l' '-b -o'; do
        for timeout in '' '-t 5000' '-t 500000'; do
            # shellcheck disable=SC2086 # Several words, or none.
            try futex_requeue_pi $options $timeout
        done
    done
    for test in requeue_pi_mismatched_ops requeue_pi_signal_restart wait_timeout wait_wouldblock \
        wait_uninitialized_heap wait_private_mapped_file; do
        try "futex_$test"
    done
}

seccomp() {
    try seccomp_bpf
}

cd "$(mktemp -d)" || exit
"$1"
echo "metric: passed $passed count"
echo "metric: skipped $skipped count"
[ "$failed" -eq 0 ] && [ "$skipped" -le "${MOST_SKIPPED:-$skipped}" ]

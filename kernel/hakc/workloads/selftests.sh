#!/bin/sh
# Usage: selftests.sh SECONDS. Runs the tests of selftests.txt beside that much of traffic.sh, and
# says whether all of it gave no violation.
#
# An emulated guest under load misses some of the tests' own deadlines, so their verdicts are shown
# and are not this one's. But each must run, only one of each target's may run out of time, and most
# must pass, or they might have reached nothing. With LOCKDEP=1, lockdep must stay on to the end.
. common.sh
require_count SECONDS "${1-}"
readonly SECONDS_EACH=900 SKIPPED=4 KILLED=137
export quicktest=1 # This leaves out the benchmark in nft_concat_range.sh.
list=$PWD/selftests.txt traffic=$PWD/traffic.sh here=$PWD
enter_scratch
tar -xf "$(product kselftests.tar)"
chmod 755 . # Some tests give up their privileges.

mkdir bin
install "$here/modprobe.sh" bin/modprobe
install "$here/nc.sh" bin/nc
# Debian would link these names as it installed the packages. Otherwise they are BusyBox's.
for pair in awk:gawk traceroute:traceroute.db traceroute6:traceroute6.db; do
    ln -s "$(command -v "${pair#*:}")" "bin/${pair%:*}"
done
PATH=$PWD/bin:$PATH

# The tests choose their own names for namespaces, and one ends every ping that it can see.
run_apart() {
    timeout -s KILL $SECONDS_EACH unshare --pid --mount-proc --kill-child ${2-} sh -c '
        mount -t tmpfs tmpfs /run/netns && ip link set lo up &&
        PATH=$PWD:$PATH && eval "./$1"' sh "$1"
}

# Usage: run_target TARGET [OPTION OF UNSHARE]
run_target() (
    cd "$1"
    sed -n "s/^$1 //p" "$list" | while read -r test; do
        name=${test%% *} start=$(date +%s) status=0
        run_apart "$test" "${2-}" </dev/null >"../$name.log" 2>&1 || status=$?
        passed=$(grep -ciE '\[ *OK *\]|^(PASS|OK)|success|All tests passed' "../$name.log" || true)
        # In the kernel's log, this shows which test a violation came in.
        echo "selftest $name: status $status, $passed passes, $(($(date +%s) - start)) s" |
            tee /dev/kmsg
        [ $status -eq 0 ] || tail -n 5 "../$name.log" | sed 's/^/    /'
    done
)

mkdir -p /run/netns
# Some of the first set limits that only the first namespace has. Both make links of the same names.
run_target net >net.results &
run_target netfilter --net >netfilter.results &
if ! (cd "$here" && sh "$traffic" "$1") >traffic.log 2>&1; then
    traffic_failed=1
    tail -n 5 traffic.log >/dev/kmsg # The selftests may have a long way to go.
fi
wait
cat ./*.results
grep -v '^outcome:' traffic.log

grep -qx 'violations 0' /proc/hakc || fail "$(dmesg | grep 'hakc: .*den' | tail -n 20)"
[ -z "${traffic_failed-}" ] || fail "the load failed"
for target in net netfilter; do
    listed=$(grep -c "^$target " "$list")
    expect "the number of $target's selftests" "$(grep -c ^selftest $target.results)" "$listed"
    ! grep -E "status ($SKIPPED|126|127)," $target.results || fail "a selftest did not run"
    [ "$(grep -c "status $KILLED," $target.results)" -le 1 ] || fail "several selftests never ended"
    # Some exit with 0 whatever their cases did.
    [ $((2 * $(grep -c 'status 0, [1-9]' $target.results))) -gt "$listed" ] ||
        fail "most of $target's selftests failed"
done
# Lockdep turns itself off at its first report, and when it runs out of room.
[ -z "${LOCKDEP-}" ] || grep -q 'debug_locks: *1' /proc/lockdep_stats || fail "lockdep is not on"
echo "outcome: allowed"

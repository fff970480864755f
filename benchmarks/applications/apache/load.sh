#!/bin/sh
# Runs ab, whose parser fails the sample for an error or a reply of another length than the first.
. ./common.sh
requests=$((2000 * HARNESS_EFFORT))
case ${keep_alive:?} in
on) options=-k ;;
off) options= ;;
*) fail "keep_alive must be on or off, not '$keep_alive'" ;;
esac

ab -q $options -n "$requests" -c "${connections:?}" -e "$SERVER_DIR/percentiles" \
    "http://$SERVER_ADDRESS:$PORT/payload" >"$SERVER_DIR/report"

cat "$SERVER_DIR/report"
count() {
    sed -n "s/^$1: *\([0-9]*\).*/\1/p" "$SERVER_DIR/report"
}
expect "the number of requests" "$(count 'Complete requests')" "$requests"
expect "the length of a reply" "$(count 'Document Length')" "${size:?}"
# The report rounds this to a millisecond.
sed -n 's/^99,\(.*\)/metric: latency_p99_seconds \1 ms/p' "$SERVER_DIR/percentiles"

#!/bin/sh
# Fetches the file until about $total bytes have come, with a new connection each time.
. common.sh
requests=$(((${total:?} * HARNESS_EFFORT + ${size:?} - 1) / size))
packets() {
    sed -n 's/^Ip6OutRequests[[:space:]]*//p' /proc/net/snmp6
}
before=$(packets)
ab -q -n "$requests" -c "${connections:?}" "http://[::1]:$PORT/payload" >"$SERVER_DIR/report"
cat "$SERVER_DIR/report"
grep -q "^Document Length: *$size " "$SERVER_DIR/report" || fail "a reply was not of $size bytes"
[ $(($(packets) - before)) -ge $((requests * size / 1500)) ] ||
    fail "IPv6 sent packets of more than 1,500 bytes"

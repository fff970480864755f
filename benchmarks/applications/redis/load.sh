#!/bin/sh
# Runs redis-benchmark. It does not look at its replies, so the server's own counts are checked.
. ./common.sh
require_count connections "${connections:?}"
require_count pipeline "${pipeline:?}"
# Whole pipelines, since it sends no less.
requests=$(((100000 * HARNESS_EFFORT + pipeline - 1) / pipeline * pipeline))

redis-benchmark -h 127.0.0.1 -p "$PORT" -t "${test:?}" -n "$requests" -c "$connections" \
    -P "$pipeline" -d "${size:?}" --csv

redis-cli -h 127.0.0.1 -p "$PORT" INFO stats commandstats | tr -d '\r' >"$SERVER_DIR/counts"
redis-cli -h 127.0.0.1 -p "$PORT" GET key:__rand_int__ >"$SERVER_DIR/value"
count() {
    sed -n "s/^$1\([0-9]*\).*/\1/p" "$SERVER_DIR/counts"
}
expect "the number of errors" "$(count total_error_replies:)" 0
expect "the number of misses" "$(count keyspace_misses:)" 0
expect "the size of the value" "$(tr -d '\n' <"$SERVER_DIR/value" | wc -c)" "$size"
case $test in
GET)
    expect "the number of hits" "$(count keyspace_hits:)" "$requests"
    ;;
SET)
    expect "the number of SETs" "$(count cmdstat_set:calls=)" "$requests"
    ! grep -q '~' "$SERVER_DIR/value" || fail "wrong result: the key still has its first value"
    ;;
esac
echo "metric: requests $requests count"

#!/bin/sh
# Times db_bench's random writes or reads, $records of them shared out over $threads threads.
. common.sh
require_count threads "${threads:?}"
require_count records "${records:?}"
enter_scratch
each=$((records / threads))
[ "$each" -gt 1 ] || fail "records must be at least twice threads"

# Usage: bench OPERATIONS_PER_THREAD OPTION...
bench() {
    count=$(($1 * threads))
    shift
    stopwatch each "$count" "db_bench${TILES:+-tiles}" --db=db "--threads=$threads" "$@" \
        >report 2>progress || fail "$(cat report progress)"
}

# Usage: seconds OPERATIONS_PER_THREAD
seconds() {
    if [ "$test" = write ]; then
        bench "$1" --benchmarks=fillrandom "--num=$1"
    else
        bench "$1" --benchmarks=readrandom "--num=$records" "--reads=$1" --use_existing_db=1
        expect "the keys found" "$(sed -n 's/.*(\([0-9]*\) of .* found)/\1/p' report)" "$1"
    fi
    sed -n 's/^metric: each \(.*\) s$/\1/p' report
}

case ${test:?} in
read)
    "db_bench${TILES:+-tiles}" --db=db --benchmarks=fillseq,compact "--num=$records" \
        >report 2>&1 || fail "$(cat report)"
    ;;
write) ;;
*) fail "test must be write or read, not '$test'" ;;
esac
# Each writer first makes a megabyte of data, which would hide the cost of the writes.
fixed=$(seconds 1)
measured subtract
whole=$(seconds "$each")
cat report >&2
awk -v whole="$whole" -v fixed="$fixed" -v each="$each" \
    'BEGIN { printf "metric: seconds_per_op %#.9g s\n", (whole * each - fixed) / (each - 1) }'

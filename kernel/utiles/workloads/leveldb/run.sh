#!/bin/sh
# Times db_bench's random writes or reads, $records of them shared out over $threads threads.
. common.sh
require_count threads "${threads:?}"
require_count records "${records:?}"
enter_scratch
each=$((records / threads))
[ "$each" -gt 1 ] || fail "records must be at least twice threads"

bench() {
    stopwatch whole 1 "db_bench${TILES:+-tiles}" --db=db "$@" >report 2>progress ||
        fail "$(cat report progress)"
}

# Usage: seconds OPERATIONS_PER_THREAD
seconds() {
    if [ "$test" = write ]; then
        bench --benchmarks=fillrandom "--threads=$threads" "--num=$1"
    else
        bench --benchmarks=readrandom "--threads=$threads" "--num=$records" "--reads=$1" \
            --use_existing_db=1
        expect "the keys found" "$(sed -n 's/.*(\([0-9]*\) of .* found)/\1/p' report)" "$1"
    fi
    sed -n 's/^metric: whole \(.*\) s$/\1/p' report
}

case ${test:?} in
read) bench --benchmarks=fillseq,compact "--num=$records" ;;
write) ;;
*) fail "test must be write or read, not '$test'" ;;
esac
# Each writer first makes a megabyte of data, which would hide the cost of the writes.
fixed=$(seconds 1)
whole=$(seconds "$each")
cat report >&2
awk -v whole="$whole" -v fixed="$fixed" -v count=$(((each - 1) * threads)) \
    'BEGIN { printf "metric: seconds_per_op %#.9g s\n", (whole - fixed) / count }'

#!/bin/sh
# Runs memcaslap, which compares every value that it gets with the one that it set.
. ./common.sh
require_count connections "${connections:?}"
require_count size "${size:?}"
# It shares them evenly among the connections.
requests=$(((10000 * HARNESS_EFFORT + connections - 1) / connections * connections))

memcaslap --servers="$SERVER_ADDRESS:$PORT" --cfg_cmd=memcached/mix.cnf --threads=1 --win_size=1k \
    --concurrency="$connections" --fixed_size="$size" --execute_number="$requests" --verify=1

#!/bin/sh
# Runs memcaslap, which compares every value that it gets with the one that it set.
. ./common.sh
require_count connections "${connections:?}"
require_count size "${size:?}"
# It shares them evenly among the connections.
requests=$(((10000 * HARNESS_EFFORT + connections - 1) / connections * connections))

# It first makes 10 MB of random text, which takes twice as long as the requests.
library=$(product from-connect.so)
export LD_LIBRARY_PATH="${library%/*}${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}" LD_PRELOAD=from-connect.so
memcaslap --servers="$SERVER_ADDRESS:$PORT" --cfg_cmd=memcached/mix.cnf --threads=1 --win_size=1k \
    --concurrency="$connections" --fixed_size="$size" --execute_number="$requests" --verify=1

#!/bin/sh
. ./common.sh
require_count threads "${threads:?}"
# The user applies only if root starts it. The memory is a limit, so that nothing is evicted.
exec memcached --listen="$SERVER_ADDRESS" --port="$PORT" --udp-port=0 --user=nobody --threads="$threads" \
    --memory-limit=4096

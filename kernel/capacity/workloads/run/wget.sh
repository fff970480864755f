#!/bin/sh
# Downloads a file with wget.$FLAVOUR.
. common.sh
cd "$SERVER_DIR"
stopwatch seconds_per_op 1 "wget.$FLAVOUR" -q --no-config --tries=1 --timeout=0 -O copy \
    "http://$SERVER_ADDRESS:$PORT/payload"
cmp payload copy

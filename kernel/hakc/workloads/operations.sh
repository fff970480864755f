#!/bin/sh
# Prints the rise of each count of /proc/hakc during load.sh, for each 1,000 bytes of the file.
. common.sh
cat /proc/hakc >"$SERVER_DIR/before"
grep -q ^transitions "$SERVER_DIR/before" || fail "boot with hakc.count=1"
sh load.sh >"$SERVER_DIR/load"
requests=$(sed -n 's/^Complete requests: *//p' "$SERVER_DIR/load")
awk -v kilobytes=$((requests * ${size:?} / 1000)) '
    NR == FNR { before[$1] = $2; next }
    { printf "metric: %s_per_kilobyte %f count\n", $1, ($2 - before[$1]) / kilobytes }
' "$SERVER_DIR/before" /proc/hakc

#!/bin/sh
# Usage: load.sh REQUESTS
. common.sh
ab -q -k -s 600 -n "$1" -c "${connections:?}" "https://$SERVER_ADDRESS:$PORT/payload" \
    >"$SERVER_DIR/report" || fail "ab failed. nginx's log: $(cat "$SERVER_DIR/error.log")"
cat "$SERVER_DIR/report"

field() {
    sed -n "s|^$1: *||p" "$SERVER_DIR/report"
}
expect "nginx's log" "$(cat "$SERVER_DIR/error.log")" ""
expect "the number of requests" "$(field 'Complete requests')" "$1"
expect "the number that failed" "$(field 'Failed requests')" 0
expect "the length of a reply" "$(field 'Document Length')" "${size:?} bytes"
expect "the cipher" "$(field 'SSL/TLS Protocol')" TLSv1.2,ECDHE-RSA-AES256-GCM-SHA384,2048,256

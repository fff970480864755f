#!/bin/sh
# Usage: load.sh REQUESTS
. common.sh
ab -q -s 600 -f TLS1.2 -Z DHE-RSA-AES256-GCM-SHA384 -n "$1" -c "${connections:?}" \
    "https://$SERVER_ADDRESS:$PORT/payload" >"$SERVER_DIR/report"
cat "$SERVER_DIR/report"

field() {
    sed -n "s|^$1: *||p" "$SERVER_DIR/report"
}
expect "the number of requests" "$(field 'Complete requests')" "$1"
expect "the length of a reply" "$(field 'Document Length')" "${size:?} bytes"
expect "the cipher" "$(field 'SSL/TLS Protocol')" TLSv1.2,DHE-RSA-AES256-GCM-SHA384,2048,256

#!/bin/sh
# If the config allows a cipher whose keys cannot be delegated, nginx must refuse it and live.
. common.sh
if [ -z "${PORT-}" ]; then
    export size=1000 workers=1 CONFIG_EDIT='/ssl_ciphers/d; s/TLSv1.2/& TLSv1.3/'
    with-server 'sh run/nginx.sh' 'sh run/cipher-check.sh'
    exit
fi

received() {
    ab "$@" "https://$SERVER_ADDRESS:$PORT/payload" | sed -n 's/^Document Length: *//p'
}
expect "the reply with CBC" "$(received -f TLS1.2 -Z ECDHE-RSA-AES256-SHA384)" "0 bytes"
expect "the reply with TLS 1.3" "$(received -f TLS1.3)" "0 bytes"
expect "the reply with GCM" "$(received -f TLS1.2 -Z ECDHE-RSA-AES256-GCM-SHA384)" "1000 bytes"
expect "the workers that died" "$(grep -c 'exited on signal' "$SERVER_DIR/error.log")" 0
echo "outcome: allowed"

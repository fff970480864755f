#!/bin/sh
# Usage: check.sh [twin]
# Can the thread that serves a request reach the private key? The twin only asks it to sign.
. ./applications/common.sh
enter_scratch
chmod 777 .
cd "$OLDPWD"
export connections=2 size=100 VERDICT=$scratch/verdict
PRELOAD=$(product over-read.so) KEY_PIECES=$(cat "$(product key-pieces)")
export PRELOAD KEY_PIECES

load='sh utiles/tls/load.sh 4'
# shellcheck disable=SC2016
probe='ab -q -s 600 https://$SERVER_ADDRESS:$PORT/over-read'
if [ "${1-}" = twin ]; then
    with-server 'sh utiles/tls/start.sh' "$load" >&2
    echo "outcome: allowed"
else
    with-server 'sh utiles/tls/start.sh' "$load && $probe && $load" >&2
    cat "$VERDICT"
fi

#!/bin/sh
# Usage: check.sh over-read|session-key|twin
# Can the thread that serves a request reach a private key? The twin only has it use the keys.
. common.sh
enter_scratch
chmod 777 .
cd "$OLDPWD"
export connections=2 size=100 VERDICT=$scratch/verdict
load='sh tls/load.sh 4'

case $1 in
twin)
    with-server 'sh tls/start.sh' "$load" >&2
    echo "outcome: allowed"
    exit
    ;;
over-read)
    KEY_PIECES=$(cat "$(product key-pieces)")
    export KEY_PIECES
    load="$load && ab -q -s 600 https://\$SERVER_ADDRESS:\$PORT/over-read && $load"
    ;;
esac
PRELOAD=$(product "$1.so") with-server 'sh tls/start.sh' "$load" >&2
# "allowed" sorts first, so one try that got through decides.
sort "$VERDICT" | head -n 1

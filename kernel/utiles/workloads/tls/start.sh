#!/bin/sh
# Serves a file of $size bytes over TLS. With $TILES set, the private keys are in tiles.
. common.sh
require_count connections "${connections:?}"
mkdir -m 755 "$SERVER_DIR/www"
head -c "${size:?}" /dev/zero >"$SERVER_DIR/www/payload"
chmod 644 "$SERVER_DIR/www/payload"

CERTIFICATE=$(product server.crt) KEY=$(product server.key) THREADS=$((connections + 2))
export CERTIFICATE KEY THREADS
[ -z "${TILES-}" ] || PRELOAD="$(product key-tiles.so) ${PRELOAD-}"
# As one process, since a child would not inherit the tiles.
LD_PRELOAD=${PRELOAD-} apache2 -X -d "$SERVER_DIR" -f "$PWD/tls/apache.conf" ||
    cat "$SERVER_DIR/apache.log"

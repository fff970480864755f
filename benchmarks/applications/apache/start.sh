#!/bin/sh
# Serves one file of $size zero bytes, at /payload. Any arguments are for Apache.
. ./common.sh
require_count connections "${connections:?}"
mkdir -m 755 "$SERVER_DIR/www"
head -c "${size:?}" /dev/zero >"$SERVER_DIR/www/payload"
chmod 644 "$SERVER_DIR/www/payload"
# With no thread to spare, Apache would close connections that are kept alive.
export THREADS=$((connections + 8))
apache2 -d "$SERVER_DIR" -f "$PWD/apache/apache.conf" -D FOREGROUND "$@" ||
    cat "$SERVER_DIR/apache.log"

#!/bin/sh
# Serves one file of $size zero bytes, at /payload.
set -eu
mkdir -m 755 "$SERVER_DIR/www"
head -c "${size:?}" /dev/zero >"$SERVER_DIR/www/payload"
chmod 644 "$SERVER_DIR/www/payload"
sed "s/@workers@/${workers:?}/; s/@address@/$SERVER_ADDRESS:$PORT/" nginx.conf >"$SERVER_DIR/nginx.conf"
exec nginx -e stderr -p "$SERVER_DIR" -c nginx.conf

#!/bin/sh
. common.sh
head -c "${size:?}" /dev/urandom >"$SERVER_DIR/payload"
exec busybox httpd -f -p "$SERVER_ADDRESS:$PORT" -h "$SERVER_DIR"

#!/bin/sh
# Starts Redis with the one key that redis-benchmark uses. The port opens only once the key is
# there, so that storing it is not measured.
. ./common.sh
cd "$SERVER_DIR"
redis-server --bind 127.0.0.1 --port 0 --unixsocket socket --save '' --loglevel warning &
until [ -S socket ]; do
    kill -0 $! || fail "redis-server ended as it started"
    sleep 0.01 # with-server has the deadline.
done
# redis-benchmark's values are made of letters and digits, so a SET must change this one.
printf 'SET key:__rand_int__ %s\nCONFIG RESETSTAT\nCONFIG SET port %s\n' \
    "$(head -c "${size:?}" /dev/zero | tr '\0' -)" "$PORT" | redis-cli -s socket >/dev/null
wait

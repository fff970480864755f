#!/bin/sh
# Starts Redis with the one key that redis-benchmark uses. The port opens only once the key is
# there, so that storing it is not measured.
. ./common.sh
require_count size "${size:?}"
[ "$SERVER_ADDRESS" = 127.0.0.1 ] ||
    fail "Redis would let the whole network run commands here, so it takes no target.load_host"
cd "$SERVER_DIR"
redis-server --bind 127.0.0.1 --port 0 --unixsocket socket --save '' --loglevel warning &
server=$!
trap 'kill $server 2>/dev/null' EXIT
until [ -S socket ] && redis-cli -s socket PING >/dev/null 2>&1; do
    kill -0 $server || fail "redis-server ended as it started"
    sleep 0.01 # with-server has the deadline.
done

# redis-benchmark's values have no tilde, so a SET must change this one.
head -c "$size" /dev/zero | tr '\0' '~' | redis-cli -e -s socket -x SET key:__rand_int__
redis-cli -e -s socket CONFIG RESETSTAT
redis-cli -e -s socket CONFIG SET port "$PORT"
wait

#!/bin/sh
# Is a piece of the server's key in the memory that a worker dumps? That leaves out tagged memory.
# Usage: key-check.sh [twin]. The twin looks for the name of the cipher, which is no secret.
. common.sh
if [ -z "${PORT-}" ]; then
    export size=1000 connections=2 workers=1
    with-server 'sh run/nginx.sh' "sh run/key-check.sh ${1-}"
    exit
fi
sh run/load.sh 10 >&2
pieces=$(cat "$(product key-pieces)")
[ -z "${1-}" ] || pieces=$(printf ECDHE-RSA-AES256 | od -An -tx1 | tr -d ' ')
cd "$SERVER_DIR"
master=$(cat nginx.pid)
for worker in $(grep -ls "^PPid:.$master\$" /proc/[0-9]*/status | cut -d/ -f3); do
    kill -ABRT "$worker"
done
until grep -q 'core dumped' error.log; do sleep 0.1; done
# shellcheck disable=SC2086
find-bytes core $pieces

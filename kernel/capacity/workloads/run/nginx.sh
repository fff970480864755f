#!/bin/sh
# Serves a file of $size bytes over TLS, from nginx.$FLAVOUR.
. common.sh
require_count workers "${workers:?}"
head -c "${size:?}" /dev/zero >"$SERVER_DIR/payload"
cp "$(product server.crt)" "$(product server.key)" "$SERVER_DIR"
sed "s|@ADDRESS@|$SERVER_ADDRESS:$PORT|; ${CONFIG_EDIT-}" run/nginx.conf \
    >"$SERVER_DIR/nginx.conf"
cd "$SERVER_DIR"
grep -qs '^root:' /etc/passwd || echo 'root:x:0:0::/root:/bin/sh' >>/etc/passwd
grep -qs '^root:' /etc/group || echo 'root:x:0:' >>/etc/group
exec "nginx.$FLAVOUR" -e stderr -p . -c nginx.conf -g "worker_processes $workers;"

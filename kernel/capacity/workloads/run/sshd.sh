#!/bin/sh
# Debian's sshd, which accepts the key that this leaves in $SERVER_DIR/client.
. common.sh
cd "$SERVER_DIR"
grep -qs '^root:' /etc/passwd || echo 'root:x:0:0::/root:/bin/sh' >>/etc/passwd
grep -qs '^sshd:' /etc/passwd || echo 'sshd:x:99:99::/run/sshd:/bin/false' >>/etc/passwd
mkdir -p /run/sshd
for key in host client; do
    ssh-keygen -q -t ed25519 -N '' -f $key
done
echo "[$SERVER_ADDRESS]:$PORT $(cat host.pub)" >known
exec /usr/sbin/sshd -D -E log -f /dev/null -h "$PWD/host" -o "ListenAddress $SERVER_ADDRESS:$PORT" \
    -o "AuthorizedKeysFile $PWD/client.pub" -o 'StrictModes no' -o 'LoginGraceTime 0'

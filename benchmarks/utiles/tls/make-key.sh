#!/bin/sh
# A throwaway key with its certificate, and pieces of it in each form that it takes in memory.
set -eu
openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -days 36500 \
    -keyout server.key -out server.crt 2>/dev/null
chmod 644 server.key
prime=$(openssl rsa -in server.key -noout -text | sed -n '/^prime1:/,/^prime2:/s/^ *\([0-9a-f:]*\)$/\1/p' |
    tr -d '\n' | cut -d: -f40-55)
{
    echo "$prime" | tr -d :                             # As in the key's DER.
    echo "$prime" | tr : '\n' | tac | tr -d '\n' && echo # As in a BIGNUM.
    sed -n 16p server.key | head -c 16 | od -An -tx1 | tr -d ' ' # As in the file.
} | xargs >key-pieces

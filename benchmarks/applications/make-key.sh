#!/bin/sh
# A throwaway key with its certificate, and pieces of it in each form that it takes in memory.
set -eu
openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -days 36500 \
    -keyout server.key -out server.crt 2>/dev/null
chmod 644 server.key

piece_of() {
    openssl rsa -in server.key -noout -text | sed -n "/^$1:/,/^[a-z]/s/^ *\([0-9a-f:]*\)$/\1/p" |
        tr -d '\n' | cut -d: -f40-55
}
{
    piece_of prime1 | tr -d : # As in the key's DER.
    for number in prime1 prime2 privateExponent exponent1 exponent2; do
        piece_of $number | tr : '\n' | tac | tr -d '\n' && echo # As in a BIGNUM.
    done
    sed -n 16p server.key | head -c 16 | od -An -tx1 | tr -d ' ' # As in the file.
} | xargs >key-pieces

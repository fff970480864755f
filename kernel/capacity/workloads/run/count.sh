#!/bin/sh
# Usage: count.sh APPLICATION. Prints how many pointers each of its domains signed and authenticated.
. common.sh
CAPACITY_COUNTS=$(mktemp) FLAVOUR=counting
export CAPACITY_COUNTS FLAVOUR
sh run/serve.sh "$1" >&2
case $1 in
nginx) domains='ambient connection handshake session' ;;
ssh) domains='ambient key' ;;
wget) domains='ambient download' ;;
esac
# shellcheck disable=SC2046
set -- $(od -An -v -t u8 "$CAPACITY_COUNTS")
for domain in $domains; do
    for kind in ambient_signings private_signings ambient_authentications private_authentications; do
        echo "metric: $domain.$kind $1 count"
        shift
    done
done
rm "$CAPACITY_COUNTS"

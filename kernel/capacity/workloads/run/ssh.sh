#!/bin/sh
# Logs in with ssh.$FLAVOUR, and runs one command.
. common.sh
cd "$SERVER_DIR"
stopwatch seconds_per_op 1 "ssh.$FLAVOUR" -n -F none -i client -p "$PORT" -o BatchMode=yes \
    -o UserKnownHostsFile=known -o KexAlgorithms=curve25519-sha256 "$@" "$SERVER_ADDRESS" \
    'echo $((6 * 7))' >said
expect "the server's answer" "$(head -n 1 said)" 42
tail -n 1 said

#!/bin/sh
# Usage: await-port.sh PORT_FILE RESULT_FILE
# Prints a server's port once it has one, or nothing if its step ends first.
until [ -s "$1" ]; do
    [ ! -e "$2" ] || exit 0
    sleep 0.1
done
cat "$1"

#!/bin/sh
# Usage: packages.sh PACKAGE...
# Prints the name and the version of each that is installed. Without dpkg, a command of its name will do.
PATH=$PATH:/usr/sbin:/sbin
for package; do
    found=$(dpkg-query -W -f '${db:Status-Status} ${Version}\n' "$package" 2>/dev/null | sed -n 's/^installed //p' | head -n 1)
    [ -n "$found" ] || ! command -v "$package" >/dev/null || found='?'
    echo "$package $found"
done

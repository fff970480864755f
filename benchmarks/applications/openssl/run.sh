#!/bin/sh
# Runs OpenSSL's own benchmark for a number of signatures; stop-after.c says how.
. ./common.sh
signs=$((25 * HARNESS_EFFORT))
library=$(product stop-after.so)
enter_scratch
cp "$library" . # LD_PRELOAD cannot name a path with spaces.

SIGNS=$signs LD_PRELOAD=./stop-after.so openssl speed -mr -seconds 1 rsa4096 >report 2>&1 ||
    fail "$(cat report)"

cat report
expect "OpenSSL's count of signatures" "$(sed -n 's/^+R1:\([0-9]*\):4096:.*/\1/p' report)" "$signs"

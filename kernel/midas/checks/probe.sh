#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Usage: probe.sh PROBE [twin]. As one command it needs no bash, which is slow to start in an emulator.
set -eu
[ -d /mnt/ext4 ] || sh prepare.sh
exec double-fetch "$@"

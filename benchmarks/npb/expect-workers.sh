#!/bin/sh
# SPDX-License-Identifier: MIT
# Usage: expect-workers.sh threads|processes COUNT COMMAND...
# Runs an NPB benchmark, and fails unless it reports that many workers. NPB gives its OpenMP and
# MPI binaries the same names, and one started the wrong way still prints a verified result.
kind=$1 count=$2
shift 2
case $count in
'' | 0* | *[!0-9]*)
    echo "The number of $kind must be a whole number from 1 up, not '$count'" >&2
    exit 2
    ;;
esac
output=$("$@")
status=$?
printf '%s\n' "$output"
[ "$status" -eq 0 ] || exit "$status"
if ! printf '%s\n' "$output" | grep -q "^ *Total $kind *= *$count *\$"; then
    echo "The benchmark did not report 'Total $kind = $count'. npb-omp needs binaries built" \
        "for OpenMP, and npb-mpi ones built for the MPI that starts them (see MPIRUN)." >&2
    exit 1
fi

#!/bin/sh
# Usage: area CORE PART. Prints the metrics that synthesise.py found.
awk -v wanted="$1 $2 " 'index($0, wanted) == 1 { print substr($0, length(wanted) + 1) }' "$0.txt"

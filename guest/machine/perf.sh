#!/bin/sh
# Prints a perf that works, or fails. Ubuntu's is a wrapper, which wants the package of the running
# kernel. There is none for a kernel that we built, and any other version will do.
for perf in "$(command -v perf)" /usr/lib/linux-tools/*/perf /usr/lib/linux-tools-*/perf; do
    if "$perf" --version >/dev/null 2>&1; then
        echo "$perf"
        exit 0
    fi
done
exit 1

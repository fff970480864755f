#!/bin/sh
# Usage: hold.sh FOLDER LOCK LEASES START END
# Takes the lock and runs START. It runs END when its input closes, as that does however the harness
# or the connection ends, but never while a step in FOLDER/steps is running.
folder=$1 lock=$2 leases=$3 start=$4 end=$5
mkdir -p "$folder/steps"

# After a drop that this side has not noticed, our own earlier self is still here.
earlier=$(cat "$folder/holder" 2>/dev/null)
if [ -n "$earlier" ] && grep -qaF "$folder" "/proc/$earlier/cmdline" 2>/dev/null; then
    kill "$earlier"
fi
exec 8<"$folder" 9<"$lock"
flock 8
echo $$ >"$folder/holder"
if ! flock -w 10 9; then
    echo "another harness is using it. Try again when that has finished." >&2
    exit 1
fi

# A boot ends every lock, so a harness that reboots the machine leaves a lease of so many seconds.
rm -f "$leases.${folder##*/}"
for lease in "$leases".*; do
    seconds=$(tr -cd 0-9 2>/dev/null <"$lease") || continue
    age=$(($(date +%s) - $(stat -c %Y "$lease")))
    if [ "${age#-}" -lt "${seconds:-0}" ]; then
        echo "another harness is rebooting it. If that one was killed, remove $lease there." >&2
        exit 1
    fi
done

# Into a file, since writing to a connection that has gone would kill the command.
quietly() {
    sh -c "$1" </dev/null >"$folder/hold.log" 2>&1 8<&- 9<&- && return
    tail -n 30 "$folder/hold.log" >&2
    return 1
}

finish() {
    trap '' HUP INT TERM
    [ -z "$reader" ] || kill "$reader" 2>/dev/null
    flock "$folder/steps" true
    quietly "$end" || exit 1
}

reader=
trap '' PIPE
trap finish EXIT
trap 'exit 0' HUP INT TERM
quietly "$start" || exit 1
exec 3<&0
# A line each minute makes TCP notice a harness whose own machine has died.
while echo held; do
    timeout 60 cat <&3 >/dev/null 8<&- 9<&- &
    reader=$!
    wait $reader
    [ $? -eq 124 ] || break
done
reader=

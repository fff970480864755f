#!/bin/sh
# Usage: rounds.sh COUNT
# The timed part. Each round works in a new clone of ./origin, and prints into round-N.txt in
# formats that Git keeps stable.
set -eu

# Git rereads any file from the same second as its index, so its work would depend on when the
# second turns. An index from the future is as if the user had paused.
pause() {
    touch -t 203701010000 .git/index
}

change() {
    git "$@"
    pause
}

round() {
    git clone --quiet --no-local --template= origin clone
    cd clone
    pause
    git log --format='%H %s' --numstat -30
    git diff --numstat HEAD~50
    git grep --count 'combine(7[0-9]*,'
    git blame --porcelain part0/file0.c
    change checkout --quiet -b topic HEAD~20
    for file in part3/*.c; do
        echo "int added_to_$file;" >>"$file"
    done
    change status --porcelain
    change add --all
    change commit --quiet --message 'Add to a part'
    change checkout --quiet main
    change merge --quiet --message 'Merge the topic' topic >/dev/null
    git gc --quiet
    git rev-parse HEAD
    cd ..
    rm -rf clone
}

for number in $(seq "$1"); do
    round >"round-$number.txt"
done

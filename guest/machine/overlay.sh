#!/bin/sh
# Usage: overlay.sh CHECKOUT status|add|remove FILES
# Adds the files below the folder FILES to a checkout, or takes out all that were ever added. It
# never overwrites or deletes a file that someone else wrote or edited.
set -eu
action=$2 files=$3 record=.harness-installed
cd "$1"

names() {
    (cd "$files" && find . -type f | sort)
}

is_ours() {
    grep -qsxF "$(sha256sum "$1")" $record
}

status() {
    names | while read -r name; do
        cmp -s "$files/$name" "$name" || echo "${name#./}"
    done
}

add() {
    foreign=$(status | while read -r name; do [ ! -e "$name" ] || is_ours "./$name" || echo "$name"; done)
    if [ -n "$foreign" ]; then
        printf 'These are not as the harness left them. Move them away first:\n%s\n' "$foreign" >&2
        exit 1
    fi
    status | while read -r name; do
        mkdir -p "$(dirname "$name")"
        (cd "$files" && sha256sum "./$name") >>$record
        cp "$files/$name" "$name"
        echo "added $name"
    done
}

remove() {
    [ -e $record ] || return 0
    cut -c 67- $record | sort -u | while read -r name; do
        if [ -e "$name" ] && ! is_ours "$name"; then
            echo "kept ${name#./}, which has been edited"
        elif [ -e "$name" ]; then
            rm "$name"
            rmdir -p "$(dirname "$name")" 2>/dev/null || true
            echo "removed ${name#./}"
        fi
    done
    rm $record
}

"$action"

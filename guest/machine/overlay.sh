#!/bin/sh
# Usage: overlay.sh CHECKOUT status|add|remove FILES
# Makes the files below the folder FILES our only ones in a checkout, or takes all of ours out. It
# never overwrites or deletes a file that someone else wrote or edited.
set -eu
action=$2 files=$3 record=.harness-installed folders=.harness-folders
cd "$1"

names() {
    (cd "$files" && find . -type f | sort)
}

is_ours() {
    grep -qsxF "$(sha256sum "$1")" $record
}

recorded() {
    [ ! -e $record ] || cut -c 67- $record | sort -u
}

lacking() {
    names | while read -r name; do
        cmp -s "$files/$name" "$name" || echo "${name#./}"
    done
}

# Of an earlier version. They would still be compiled.
outdated() {
    [ -n "$(names)" ] || return 0
    recorded | while read -r name; do
        [ -e "$files/$name" ] || [ ! -e "$name" ] || ! is_ours "$name" || echo "$name"
    done
}

status() {
    lacking
    outdated | cut -c 3-
}

make_folder() {
    [ ! -d "$1" ] || return 0
    make_folder "$(dirname "$1")"
    echo "$1" >>$folders
    mkdir "$1"
}

take_out() {
    while read -r name; do
        if [ -e "$name" ] && ! is_ours "$name"; then
            echo "kept ${name#./}, which has been edited"
        elif [ -e "$name" ]; then
            rm "$name"
            echo "removed ${name#./}"
        fi
    done
}

add() {
    foreign=$(lacking | while read -r name; do [ ! -e "$name" ] || is_ours "./$name" || echo "$name"; done)
    if [ -n "$foreign" ]; then
        printf 'These are not as the harness left them. Move them away first:\n%s\n' "$foreign" >&2
        exit 1
    fi
    outdated | take_out
    lacking | while read -r name; do
        make_folder "$(dirname "$name")"
        (cd "$files" && sha256sum "./$name") >>$record
        cp "$files/$name" "$name"
        echo "added $name"
    done
}

remove() {
    recorded | take_out
    [ ! -e $folders ] || tac $folders | while read -r name; do rmdir "$name" 2>/dev/null || true; done
    rm -f $record $folders
}

"$action"

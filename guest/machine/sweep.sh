#!/bin/sh
# Usage: sweep.sh DIRECTORY
# Removes the folders of this user's harnesses that were killed or cut off over a week ago.
for folder in "$1"/harness-????????????; do
    [ -O "$folder" ] && [ ! -L "$folder" ] && [ -e "$folder/hold.sh" ] || continue
    # Releasing paid hosts needs the folder.
    [ ! -e "$folder/paying" ] && [ -z "$(find "$folder" -mtime -7 | head -n 1)" ] || continue
    flock -n "$folder" flock -n "$folder/steps" rm -rf "$folder"
done

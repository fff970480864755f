# shellcheck shell=sh
# What the applications' scripts share. They start in this directory.
set -eu
export LC_ALL=C
# Debian keeps servers here, off an ordinary user's path.
PATH=$PATH:/usr/sbin

fail() {
    echo "$*" >&2
    exit 1
}

# Usage: expect WHAT FOUND WANTED
expect() {
    [ "$2" = "$3" ] || fail "wrong result: $1 is '$2', and should be '$3'"
}

# Usage: require_count NAME VALUE
require_count() {
    case $2 in
    '' | 0* | *[!0-9]*) fail "$1 must be a whole number above 0, not '$2'" ;;
    esac
}

# Prints where a recipe's product is. `command -v` would find only programs.
product() (
    IFS=:
    for folder in $PATH; do
        [ ! -f "$folder/$1" ] || { echo "$folder/$1" && exit; }
    done
    fail "$1 is not on the PATH. Add its recipe to the workload's \`build\`."
)

# Moves to an empty directory, which is removed at the end.
enter_scratch() {
    scratch=$(mktemp -d)
    trap 'cd / && rm -rf "$scratch"' EXIT
    cd "$scratch"
}

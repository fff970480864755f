# shellcheck shell=sh
# Usage, on one of FireSim's run hosts: sh -s vacant|stop TAG <run-host.sh
# `vacant` fails if anyone is simulating here. `stop` ends the simulations that have +owner=TAG.
action=$1 tag=$2

# Sets `found`. A pattern starts with [+], so that it never matches another search's arguments.
look_for() {
    processes=$(ps -e -ww -o pid= -o user= -o args=) || exit
    found=$(printf '%s\n' "$processes" | grep -e "$1")
}

# The whole host, since setting up one FPGA unloads the kernel module of all.
vacant() {
    look_for ' [+]permissive .* [+]prog0='
    [ -n "$found" ] || return 0
    echo "It is in use by a simulation:" >&2
    printf '%s\n' "$found" | awk '{ print "process " $1 " of " $2 ", " $3 }' >&2
    return 1
}

stop() {
    while look_for " [+]owner=$tag " && [ -n "$found" ]; do
        # Screen ends by itself, and only then removes its socket.
        pids=$(printf '%s\n' "$found" | awk 'tolower($3) != "screen" { print $1 }')
        # On EC2, the manager starts a driver as root.
        case $found in *' sudo ./'*) sudo='sudo -n' ;; *) sudo= ;; esac
        # shellcheck disable=SC2086
        $sudo kill -KILL $pids 2>/dev/null
        tries=$((${tries:-0} + 1))
        if [ $tries -gt 150 ]; then
            echo "Its processes with +owner=$tag do not end." >&2
            return 1
        fi
        sleep 0.2
    done
    return 0
}

"$action"

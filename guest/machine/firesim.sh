# shellcheck shell=bash
# Usage: bash firesim.sh FIRESIM FOLDER TASK...
# Runs the manager's tasks in order, on the four config files in FOLDER and never on the user's own.
# Two are our own. `simulate=SECONDS` sets the farm up, or exits with 3, and runs the workload for at
# most that long. `stop` is `kill`, if a workload may still be running.
firesim=$1 folder=$2
tasks=("${@:3}")
seconds=0 runtime=runtime.yaml
export USER=${USER:-$(id -un)} # The manager fails without it.
set --
[ -e ~/firesim.pem ] || set -- --skip-ssh-setup
# shellcheck disable=SC1091
cd "$firesim" && source ./sourceme-manager.sh "$@" >&2 || exit

manager() {
    timeout -k 10 "$seconds" firesim "$1" -c "$folder/$runtime" -a "$folder/hwdb.yaml" \
        -r "$folder/recipes.yaml" -b "$folder/build.yaml" "${@:2}" \
        </dev/null >"$folder/manager.log" 2>&1 && return
    case $? in 124 | 137) return 124 ;; esac
    echo "firesim $1 failed:" >&2
    tail -n 25 "$folder/manager.log" >&2
    return 1
}

stop() {
    [ ! -e "$folder/simulating" ] || { seconds=300 manager kill && rm "$folder/simulating"; }
}

simulate() {
    manager infrasetup || return 3
    touch "$folder/simulating"
    seconds=$1 manager runworkload && rm "$folder/simulating"
    local status=$?
    stop
    return $status
}

# With a file that no batch rewrites, so that a farm can be released at any moment.
farm() {
    seconds=4000 runtime=farm.yaml manager "$@"
}

for task in "${tasks[@]}"; do
    case $task in
    simulate=*) simulate "${task#*=}" || exit ;;
    stop) stop || exit ;;
    launchrunfarm) touch "$folder/paying" && farm launchrunfarm || exit ;;
    terminaterunfarm) { farm terminaterunfarm -q || farm terminaterunfarm -q; } && rm -f "$folder/paying" || exit ;;
    *) manager "$task" || exit ;;
    esac
done

# shellcheck shell=bash
# Usage: bash firesim.sh FIRESIM FOLDER TAG TASK
#        bash firesim.sh FIRESIM FOLDER TAG simulate SETUP_SECONDS SECONDS
# Runs a task of the manager's, on the four config files in FOLDER and never on the user's own.
# Two tasks are ours. `simulate` sets the farm up, or exits with 3, and runs the workload, or exits
# with 124 after SECONDS. `stop` ends what is left of our simulations.
# FOLDER/hosts lists the user's run hosts. It is empty for paid ones, which are ours alone.
firesim=$1 folder=$2 tag=$3 task=$4 setup_seconds=${5:-} run_seconds=${6:-}
seconds=0 runtime=runtime.yaml
mapfile -t hosts <"$folder/hosts"
export USER=${USER:-$(id -un)} # The manager fails without it.
set --
[ -e ~/firesim.pem ] || set -- --skip-ssh-setup
# shellcheck disable=SC1091
cd "$firesim" && source ./sourceme-manager.sh "$@" >&2 || exit

manager() {
    timeout -k 10 "$seconds" firesim "$1" -c "$folder/$runtime" -a "$folder/hwdb.yaml" \
        -r "$folder/recipes.yaml" -b "$folder/build.yaml" "${@:2}" \
        </dev/null >"$folder/$1.log" 2>&1 && return
    case $? in
    124 | 137) echo "firesim $1 did not end within $seconds s." >&2 ;;
    *) echo "firesim $1 failed:" >&2 && tail -n 24 "$folder/$1.log" >&2 ;;
    esac
    return 1
}

# With the manager's key. One host's failure does not keep us from the rest.
on_each_host() {
    local host said status=0 login=(ssh -o BatchMode=yes -o StrictHostKeyChecking=accept-new)
    [ ! -e ~/firesim.pem ] || login+=(-i ~/firesim.pem)
    for host in "${hosts[@]}"; do
        said=$(timeout -k 10 100 "${login[@]}" "$host" sh -s "$1" "$tag" <"$folder/run-host.sh" 2>&1) && continue
        echo "Run host $host: ${said:-It gave no answer.}" >&2
        status=1
    done
    return $status
}

# `firesim kill` goes by the driver's name, so on a shared host it would end others' simulations.
end_ours() {
    if [ ${#hosts[@]} -gt 0 ]; then
        on_each_host stop
    else
        seconds=300 manager kill
    fi
}

stop() {
    [ ! -e "$folder/simulating" ] || { end_ours && rm "$folder/simulating"; }
}

# The slow build comes first, so that each look at the hosts is fresh when it is relied on.
set_up() {
    local seconds=$setup_seconds
    manager builddriver || return
    on_each_host vacant || return
    manager infrasetup || return
    on_each_host vacant
}

# The manager outlives the deadline, so that it copies the logs of the simulations that we end.
run_workload() {
    seconds=$((run_seconds + 300)) manager runworkload &
    local running=$!
    if timeout "$run_seconds" tail -f -s 0.1 --pid=$running /dev/null; then
        wait $running
        return
    fi
    end_ours
    wait $running
    return 124
}

simulate() {
    set_up || return 3
    touch "$folder/simulating"
    run_workload && rm "$folder/simulating"
    local status=$?
    stop
    return $status
}

# With a file that no batch rewrites, so that a farm can be released at any moment.
farm() {
    seconds=4000 runtime=farm.yaml manager "$@"
}

case $task in
simulate | stop) "$task" ;;
launchrunfarm) touch "$folder/paying" && farm launchrunfarm ;;
terminaterunfarm) { farm terminaterunfarm -q || farm terminaterunfarm -q; } && rm -f "$folder/paying" ;;
*) manager "$task" ;;
esac

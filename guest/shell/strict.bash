# shellcheck shell=bash
# What `bash -e -o pipefail` lacks. harness/shell/guards.py puts the calls into a command.

_harness_report() {
    [[ $- != *e* ]] || echo "Line $1 of the command failed, with exit status ${*:2}." >&2
}
trap '_harness_report $LINENO "${PIPESTATUS[@]}"' ERR

# A socket raises SIGPIPE too, so the pipe itself is asked. One with no reader polls as ready.
_harness_was_cut_off() {
    (($1 == 141)) && read -t 0 -u 1
}

# These two start a subshell. They keep $?, which the user's next command may read.
_harness_writer() {
    trap '! _harness_was_cut_off $? || exit 0' EXIT
    trap '! _harness_was_cut_off 141 || exit 0' PIPE
    return "$1"
}

# Nothing looks at the status of `$(...)` in an argument, so it ends the whole command itself.
_harness_substitution() {
    trap '_harness_end_substitution $? '"$2" EXIT
    trap '! _harness_was_cut_off 141 || exit 0' PIPE
    return "$1"
}

_harness_end_substitution() {
    if (($1)) && ! _harness_was_cut_off "$1"; then
        _harness_report "$2" "$1"
        kill $$
    fi
}

# The left of `&&` has failed. Its arguments are the line, and the statuses of its pipeline.
_harness_stop() {
    local status=$?
    _harness_report "$@"
    exit $status
}

# The same for `test` or `grep`, whose status of 1 is only the answer "no".
_harness_stop_unless_no() {
    local status=$? statuses="${*:2}"
    [[ $statuses =~ ^(0 )*1$ ]] && return 1
    _harness_report "$@"
    exit $status
}

# Bash's own forgets how the jobs ended. One that the command stopped with `kill` has not failed.
wait() {
    local job status worst=0
    if (($#)); then
        [[ $1 != -n ]] || _harness_jobs[BASHPID]=
        builtin wait "$@"
        return
    fi
    for job in ${_harness_jobs[BASHPID]-}; do
        builtin wait "$job" && continue
        status=$?
        ((status == 129 || status == 130 || status == 143)) || worst=$status
    done
    _harness_jobs[BASHPID]=
    builtin wait
    return $worst
}

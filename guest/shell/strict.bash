# shellcheck shell=bash
# What `bash -e -o pipefail` lacks. harness/shell/guards.py puts the calls into a command.

# Its arguments are the line, the status, and those of a pipeline's parts.
_harness_report() {
    local IFS=' ' statuses=$2
    (($# <= 3)) || statuses="${*:3}"
    [[ $- != *e* ]] || echo "Line $1 of the command failed, with exit status $statuses." >&2
}
trap '_harness_report $LINENO $? "${PIPESTATUS[@]}"' ERR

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
# It takes the line, and the least status that is a failure there.
_harness_substitution() {
    [[ $- != *e* ]] || trap "_harness_end_substitution \$? $2 $3" EXIT
    trap '! _harness_was_cut_off 141 || exit 0' PIPE
    return "$1"
}

_harness_end_substitution() {
    if (($1 >= $3)) && ! _harness_was_cut_off "$1"; then
        _harness_report "$2" "$1"
        builtin kill $$
    fi
}

# `A && B` becomes `A; _harness_was $? && B`, since -e holds neither for A nor within it otherwise.
_harness_was() {
    return "$1"
}

# After `test` or `grep`, whose status of 1 is only the answer "no". It takes $? and PIPESTATUS.
_harness_take_answer() {
    local IFS=' '
    _harness_answer=$1
    [[ "${*:2}" =~ ^(0 )*[01]$ ]] || return "$1"
}

kill() {
    local IFS=' '
    [[ ${1-} == -0 ]] || _harness_killed+=" $* "
    builtin kill "$@"
}

# Bash's own gives the last job's status at most. A job that the command itself ended has not failed.
wait() {
    local IFS=' ' job status worst=0
    if [[ ${1-} == -* ]]; then
        _harness_jobs[BASHPID]=
        builtin wait "$@"
        return
    fi
    for job in ${*:-${_harness_jobs[BASHPID]-}}; do
        builtin wait "$job" && continue
        status=$?
        [[ ${_harness_killed-} == *" $job "* ]] && ((status > 128)) && continue
        # As by pkill, or by `kill %1`.
        (($# == 0 && status == 143)) && continue
        worst=$status
    done
    if (($# == 0)); then
        _harness_jobs[BASHPID]=
        builtin wait
    fi
    return "$worst"
}

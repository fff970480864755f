#!/bin/sh
# Usage: tune.sh CPU_SYSFS JOURNAL restore
#        tune.sh CPU_SYSFS JOURNAL apply [smt=on|off] [governor=NAME] [turbo=on|off]
# Each old value goes in the journal before it is changed. Keep that in /run: a boot clears both.
set -eu
cpu=$1 journal=$2 action=$3
shift 3

fail() {
    echo "$*" >&2
    exit 1
}

restore() {
    [ -e "$journal" ] || return 0
    status=0
    tac "$journal" >"$journal.undo"
    while read -r value file; do
        echo "$value" >"$file" || { echo "$file could not be set back to $value" >&2 && status=1; }
    done <"$journal.undo"
    rm "$journal" "$journal.undo"
    return $status
}

change() {
    old=$(cat "$1")
    [ "$old" != "$2" ] || return 0
    echo "$old $1" >>"$journal"
    echo "$2" >"$1" && [ "$(cat "$1")" = "$2" ] || fail "$1 would not change from $old to $2"
}

smt() {
    case $(cat "$cpu/smt/control" 2>/dev/null) in
    on | off) change "$cpu/smt/control" "$1" ;;
    '') fail "this kernel has no control of SMT. Remove target.smt." ;;
    *) [ "$1" = off ] || fail "this machine has no SMT to turn on. Remove target.smt." ;;
    esac
}

governor() {
    found=
    for policy in "$cpu"/cpufreq/policy*; do
        # A policy whose processors are offline cannot be read.
        known=$(cat "$policy/scaling_available_governors" 2>/dev/null) || continue
        echo "$known" | grep -qwF -- "$1" || fail "there is no governor $1. Choose from: $known"
        change "$policy/scaling_governor" "$1"
        found=1
    done
    [ -n "$found" ] || fail "this machine has no frequency governor. Remove target.governor."
}

turbo_of_each_policy() {
    found=
    for file in "$cpu"/cpufreq/policy*/boost; do
        cat "$file" >/dev/null 2>&1 || continue
        change "$file" "$boost"
        found=1
    done
    [ -z "$found" ] || return 0
    if [ "$(cat "$cpu/amd_pstate/status" 2>/dev/null)" = active ]; then
        fail "before Linux 6.11, amd-pstate has no control of turbo in its active mode. Boot with amd_pstate=passive, or remove target.turbo."
    fi
    fail "this machine has no control of turbo. Remove target.turbo."
}

turbo() {
    [ "$1" = on ] && boost=1 || boost=0
    if [ -e "$cpu/intel_pstate/no_turbo" ]; then
        change "$cpu/intel_pstate/no_turbo" $((1 - boost))
    elif [ -e "$cpu/cpufreq/boost" ]; then
        change "$cpu/cpufreq/boost" $boost
    else
        turbo_of_each_policy
    fi
}

# A journal that is already here was left by a holder that was itself killed.
restore
[ "$action" = apply ] || exit 0
for setting; do
    "${setting%%=*}" "${setting#*=}"
done

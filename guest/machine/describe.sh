# shellcheck shell=sh
# Prints `NAME: VALUE` for what the harness must know of a machine. It changes nothing.
say() {
    printf '%s: %s\n' "$1" "$2"
}
cpu=/sys/devices/system/cpu

# An x86 processor says so. Elsewhere the firmware names the hypervisor, or the cloud's machine.
is_virtual() {
    if grep -q '^flags' /proc/cpuinfo; then
        grep -q '^flags.* hypervisor' /proc/cpuinfo
        return
    fi
    names=$(cat /sys/class/dmi/id/sys_vendor /sys/class/dmi/id/product_name \
        /proc/device-tree/compatible /sys/hypervisor/type 2>/dev/null | tr '\0\n' '  ')
    case $names in
    *.metal*) false ;;
    *QEMU* | *KVM* | *[Vv]irtual* | *dummy-virt* | *VMware* | *Parallels* | *xen*) ;;
    *'Amazon EC2'* | *'Compute Engine'*) ;;
    *) false ;;
    esac
}

# Each driver has a file of its own, and the first one's is inverted.
turbo() {
    sed 's/1/off/; s/0/on/' $cpu/intel_pstate/no_turbo && return
    cat $cpu/cpufreq/boost $cpu/cpufreq/policy*/boost | sed -n 's/1/on/; s/0/off/; 1p'
}

say boot "$(cat /proc/sys/kernel/random/boot_id)"
say version "$(cat /proc/version)"
say arguments "$(cat /proc/cmdline)"
say release "$(uname -r)"
say arch "$(uname -m)"
say user "$(id -u)"
say home "$HOME"
say path "$PATH"
say address "$(echo "${SSH_CONNECTION:-}" | cut -d' ' -f3)"
say processor "$(sed -n 's/^model name[[:space:]]*: //p' /proc/cpuinfo | head -n 1)"
say processors "$(grep -c ^processor /proc/cpuinfo)"
say virtual "$(is_virtual && echo yes || echo no)"
say load "$(cut -d' ' -f1 /proc/loadavg)"
say memory "$(sed -n 's/^MemTotal: *\([0-9]*\).*/\1/p' /proc/meminfo)"
say system "$(sed -n 's/^PRETTY_NAME="\(.*\)"/\1/p' /etc/os-release 2>/dev/null)"
say governor "$(cat $cpu/cpu0/cpufreq/scaling_governor 2>/dev/null)"
say smt "$(cat $cpu/smt/control 2>/dev/null)"
say turbo "$(turbo 2>/dev/null)"
say log "$( (: </dev/kmsg) 2>/dev/null && echo readable)"
say lacks "$(for tool in bash flock tac tar timeout; do command -v $tool >/dev/null || printf '%s ' $tool; done)"

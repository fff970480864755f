#!/bin/sh
# Usage: grub.sh check                    Says why a one-shot boot would not be safe, if so.
#        grub.sh config | modules         Prints the running kernel's config, or its modules.
#        grub.sh install NAME RELEASE     Reads a tar of `image` and, if it has any, `modules/`.
#        grub.sh arm NAME ARGUMENTS       Makes NAME the next boot's kernel, and no later one's.
#        grub.sh disarm | remove
# The kernels are in a folder of their own, so that update-grub never makes one the default.
set -eu
PATH=$PATH:/usr/sbin:/sbin
ours=/boot/harness begin='### BEGIN harness ###' end='### END harness ###'
grub=grub
command -v grub-reboot >/dev/null || grub=grub2
home=/boot/$grub
# Under UEFI, RHEL 8 and its like keep the whole config on the EFI partition, and this leads to it.
if [ -d /sys/firmware/efi ] && grep -qs next_entry /etc/grub2-efi.cfg; then
    home=$(dirname "$(readlink -f /etc/grub2-efi.cfg)")
fi
custom=$home/custom.cfg environment=$home/grubenv

fail() {
    echo "$*" >&2
    exit 1
}

check() {
    command -v $grub-reboot >/dev/null || fail "it has no GRUB 2."
    for word in custom.cfg next_entry; do
        grep -qF $word "$home/grub.cfg" || fail "its grub.cfg does not use $word. Run update-grub."
    done
    # GRUB forgets a one-shot entry by writing to this file. If it cannot, a bad kernel boots for ever.
    layers="$($grub-probe --target=abstraction "$home") $($grub-probe --target=fs "$home")"
    if echo "$layers" | grep -qE 'lvm|raid|diskfilter|crypto|luks|btrfs|zfs'; then
        fail "GRUB cannot write to $environment ($(echo "$layers" | xargs)), so it could not fall back. Put /boot on a plain partition."
    fi
    if od -An -j4 -tu1 /sys/firmware/efi/efivars/SecureBoot-* 2>/dev/null | grep -q 1; then
        fail "Secure Boot is on, and would refuse these kernels."
    fi
}

install() {
    kernel=$ours/$1 modules=/lib/modules/$2
    [ ! -e "$kernel/whole" ] || return 0
    # /boot is often small, so the modules never pass through it.
    scratch=$(mktemp -d /var/tmp/harness-kernel.XXXXXX)
    trap 'rm -rf "$scratch"' EXIT
    tar -xof - -C "$scratch"
    mkdir -p "$kernel" /lib/modules
    cp "$scratch/image" "$kernel/image"
    # The machine may have this very kernel of its distribution's, whose modules then stay as they are.
    if [ ! -e "$modules" ] || [ -e "$modules/.harness" ]; then
        mkdir -p "$modules" "$scratch/modules"
        touch "$modules/.harness"
        cp -R "$scratch/modules/." "$modules"
        depmod "$2" 2>/dev/null
    fi
    if command -v mkinitramfs >/dev/null; then
        # It looks here to see which compression the kernel can read.
        if [ ! -e "/boot/config-$2" ] && [ -e "$scratch/config" ]; then
            echo "/boot/config-$2" >>$ours/added
            cp "$scratch/config" "/boot/config-$2"
        fi
        mkinitramfs -o "$kernel/initrd" "$2"
    elif command -v dracut >/dev/null; then
        dracut --force "$kernel/initrd" "$2"
    fi
    sync
    touch "$kernel/whole"
}

disarm() {
    if $grub-editenv "$environment" list | grep -qx next_entry=harness; then
        $grub-editenv "$environment" unset next_entry
    fi
    if grep -qsx "$begin" "$custom"; then
        sed -i "/^$begin\$/,/^$end\$/d" "$custom"
        [ -s "$custom" ] || rm "$custom"
    fi
    sync
}

arm() {
    disarm
    folder=$($grub-mkrelpath "$ours/$1")
    {
        [ -z "$(tail -c 1 "$custom" 2>/dev/null)" ] || echo
        echo "$begin"
        # Where GRUB has a password, it would otherwise wait for someone to type it.
        echo "menuentry 'A kernel that the harness measures' --unrestricted --id harness {"
        echo "  search --no-floppy --file --set=root '$folder/image'"
        printf '  linux %s %s\n' "'$folder/image'" "$2"
        [ ! -e "$ours/$1/initrd" ] || echo "  initrd '$folder/initrd'"
        echo "}"
        echo "$end"
    } >>"$custom"
    $grub-editenv "$environment" set next_entry=harness
    sync
}

remove() {
    disarm
    for mark in /lib/modules/*/.harness; do
        modules=${mark%/*}
        [ -e "$mark" ] || continue
        # The distribution may have installed this very kernel meanwhile.
        if [ -e "/boot/vmlinuz-${modules##*/}" ]; then
            rm "$mark"
        else
            rm -rf "$modules"
            ! grep -qsxF "/boot/config-${modules##*/}" $ours/added || rm -f "/boot/config-${modules##*/}"
        fi
    done
    rm -rf $ours
    sync
}

config() {
    cat "/boot/config-$(uname -r)" 2>/dev/null || zcat /proc/config.gz 2>/dev/null ||
        fail "it has no /boot/config-$(uname -r) and no /proc/config.gz. Set kernel.base_config to a file."
}

modules() {
    echo Module
    cut -d' ' -f1 /proc/modules 2>/dev/null | sort
}

"$@"

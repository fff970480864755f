#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
# Gives a guest ext4, ramfs, swap and huge pages, in its own memory. It does nothing the second time.
set -eu
[ -d /mnt/ext4 ] && exit
mkdir -p /mnt/ext4 /mnt/ramfs
mount -t ramfs ramfs /mnt/ramfs

loop_device() {
    # Filled and in ramfs, so that writing to the disk never needs memory or swap itself.
    dd if=/dev/zero of="/mnt/ramfs/$1" bs=1M count="$2" 2>/dev/null
    device=$(losetup -f)
    losetup "$device" "/mnt/ramfs/$1"
}

loop_device ext4 "${EXT4_MIB:-16}"
mke2fs -q -t ext4 -b 4096 -E nodiscard "$device"
mount -t ext4 "$device" /mnt/ext4

loop_device swap "${SWAP_MIB:-8}"
mkswap "$device" >/dev/null
swapon "$device"

# Linux turns them off on a machine with little memory.
huge_pages=/sys/kernel/mm/transparent_hugepage/enabled
[ ! -e $huge_pages ] || echo madvise >$huge_pages

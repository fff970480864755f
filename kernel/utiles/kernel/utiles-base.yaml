defaults: [linux-5.10]
description: Debian's source of Linux 5.10 for ARMv7, with what µTiles builds on
arch: armv7l
config: ../common.config
without: [disks, ipv6]
toolchain: gcc

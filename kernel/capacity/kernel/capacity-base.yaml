defaults: [linux-5.10]
description: Debian's source of Linux 5.10 for arm64, with what Capacity builds on
arch: aarch64
config: ../common.config
without: [disks, ipv6]
toolchain: gcc

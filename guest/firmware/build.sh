#!/bin/sh
# SPDX-License-Identifier: MIT
set -eu
"$CC" -O2 -Wall -Wextra -Werror -march=rv64imafdc_zicsr_zifencei -mcmodel=medany -mstrict-align \
    -ffreestanding -fno-pie -fno-stack-protector -fno-tree-loop-distribute-patterns \
    -static -nostdlib -Wl,-n,--no-warn-rwx-segments,--build-id=none -T firmware.ld \
    -o firmware.elf ./*.S ./*.c

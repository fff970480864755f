defaults:
  - backend-none
  - /kernel: utiles-base
  - /target: qemu
  - _self_

description: No protection
kernel: {without: [disks, network]}
baseline: arm-none

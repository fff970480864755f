defaults:
  - backend-none
  - /kernel: utiles-base
  - /target: qemu
  - _self_

description: No protection
baseline: arm-none

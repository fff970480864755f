defaults:
  - backend-none
  - /kernel: capacity-base
  - /target: qemu
  - _self_

description: No protection
kernel: {without: [disks, network]}
baseline: arm64-none
build_with:
  uses: capacity-compilers
  first: tar xf capacity-toolchain.tar && CC=toolchain/bin/plain-cc

defaults: [linux-5.10]
description: Debian's source of Linux 5.10 for arm64, built with clang, with IPv6 and nf_tables as modules
arch: aarch64
config: ../common.config
make_args: [CC=clang-14, LLVM_IAS=1]
toolchain: [gcc, clang-14, lld-14, llvm-14, llvm-14-dev]

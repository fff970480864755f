defaults: [capacity-compilers]
description: An archive of toolchain/bin/capacity-cc, plain-cc and counting-cc, with their libraries
name: capacity-toolchain
uses: [capacity-musl, capacity-counting-musl]

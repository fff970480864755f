defaults: [capacity-musl]
description: Debian's musl, counting its signings and authentications
name: capacity-counting-musl
command: sh build.sh counting && tar cf counting-musl.tar toolchain
products: counting-musl.tar

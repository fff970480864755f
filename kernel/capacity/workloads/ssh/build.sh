#!/bin/sh
. ./flavours.sh

# With its own Ed25519, as in the paper. Debian's patches change configure.ac.
configure() {
    autoreconf
    ./configure --host=aarch64-linux-musl CC=plain-cc CFLAGS=-O2 --without-openssl --without-zlib \
        --without-hardening --without-stackprotect --without-pie --disable-pkcs11 \
        --disable-security-key
}

build() {
    link="$1-cc"
    if [ "$1" != plain ]; then
        cp "$top/key-domain.h" .
        "$1-cc" -O2 -Wall -Wextra -Werror -c "$top/key-domain.c"
        link="$link key-domain.o -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free"
    fi
    make -s "-j$JOBS" "CC=$1-cc" "LD=$link" ssh
    cp ssh "$top/ssh.$1"
}

build_each_flavour

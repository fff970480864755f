#!/bin/sh
. ./flavours.sh

# With no assembly, which the compiler could not instrument, and with only what TLS 1.2 needs.
configure() {
    for unused in asm shared pic tests dso engine async afalgeng aria bf blake2 camellia cast chacha \
        cmac cms comp ct des dsa dtls ec2m gost idea md4 mdc2 ocb poly1305 psk rc2 rc4 rmd160 scrypt \
        seed siphash sm2 sm3 sm4 srp srtp ts ui-console whirlpool; do
        set -- "$@" "no-$unused"
    done
    CC=plain-cc perl ./Configure linux-aarch64 -O2 "$@"
    make -s build_generated
}

build() {
    make -s "-j$JOBS" "CC=$1-cc" build_libs
    mkdir -p "$top/openssl/$1"
    cp -R include libcrypto.a libssl.a "$top/openssl/$1"
}

build_each_flavour
tar cf openssl.tar openssl

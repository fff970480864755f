#!/bin/sh
. ./flavours.sh

# Debian's patches leave some of the generated files looking old.
readonly GENERATORS="ACLOCAL=: AUTOCONF=: AUTOHEADER=: AUTOMAKE=: MAKEINFO=:"

configure() {
    ./configure --host=aarch64-linux-musl CC=plain-cc CFLAGS=-O2 PKG_CONFIG=false --without-ssl \
        --without-zlib --without-libpsl --without-libuuid --disable-iri --disable-nls --disable-pcre \
        --disable-pcre2 --disable-dependency-tracking
}

build() {
    cp "$top/download-domain.h" src
    for part in lib src; do
        # shellcheck disable=SC2086
        make -s "-j$JOBS" -C $part "CC=$1-cc" $GENERATORS
    done
    cp src/wget "$top/wget.$1"
}

build_each_flavour

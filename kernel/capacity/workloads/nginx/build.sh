#!/bin/sh
. ./flavours.sh
tar xf openssl.tar

configure() {
    for unused in rewrite gzip ssi userid auth_basic mirror autoindex geo map split_clients referer \
        proxy fastcgi uwsgi scgi grpc memcached limit_conn limit_req empty_gif browser; do
        set -- "$@" "--without-http_${unused}_module"
    done
    ln -s "$top/openssl/plain" openssl
    sh ./configure "--with-cc=$top/probing-cc" --with-cc-opt="-O2 -g0 -Wno-error -Iopenssl/include" \
        --with-ld-opt=-Lopenssl --with-http_ssl_module --without-pcre --without-http-cache "$@"
    rm openssl
}

build() {
    ln -s "$top/openssl/$1" openssl
    link="$1-cc"
    if [ "$1" != plain ]; then
        cp "$top/ngx_domains.h" src/core
        "$1-cc" -O2 -Wall -Wextra -Wno-missing-field-initializers -Wno-unused-parameter -Werror \
            -Iobjs -Iopenssl/include -Isrc/core -Isrc/event -Isrc/os/unix -c "$top/ngx_domains.c"
        link="$link ngx_domains.o"
    fi
    make -s "-j$JOBS" -f objs/Makefile "CC=$1-cc" "LINK=$link" binary
    cp objs/nginx "$top/nginx.$1"
}

build_each_flavour

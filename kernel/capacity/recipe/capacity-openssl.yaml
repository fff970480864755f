description: OpenSSL 1.1.1's libraries, as they are and with keys in Capacity's domains
uses: capacity-toolchain
inputs: [../workloads/flavours.sh, ../workloads/openssl]
debian_source: openssl
suite: bullseye
tools: [make, patch, perl]
command: sh build.sh
products: openssl.tar

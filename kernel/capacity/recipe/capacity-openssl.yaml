description: OpenSSL 1.1.1's libraries, as they are and with keys in Capacity's domains
uses: capacity-toolchain
inputs: [../workloads/flavours.sh, ../workloads/openssl]
debian_source: openssl
suite: bullseye
upstream:
  tarball: https://github.com/openssl/openssl/releases/download/OpenSSL_1_1_1w/openssl-1.1.1w.tar.gz
  sha256: "cf3098950cb4d853ad95c0841f1f9c6d3dc102dccfcacd521d93925208b76ac8"
tools: [make, patch, perl]
command: sh build.sh
products: openssl.tar

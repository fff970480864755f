description: Debian's musl, as it is and with Capacity's instrumentation
uses: capacity-compiler
inputs: [../musl, ../capacity-cc]
debian_source: musl
tools: [make, patch]
command: sh build.sh plain capacity && tar cf musl.tar toolchain
products: musl.tar

description: An archive of toolchain/bin/capacity-cc and plain-cc, with their libraries
uses: capacity-musl
inputs: [../lib, ../src/include/uapi]
debian_source: tcc
command: |
  for archive in *musl.tar; do tar xf $archive; done
  CC=$CC sh build.sh && tar cf capacity-toolchain.tar toolchain
products: capacity-toolchain.tar

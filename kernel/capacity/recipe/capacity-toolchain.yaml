description: An archive of toolchain/bin/capacity-cc, plain-cc and counting-cc, with their libraries
uses: capacity-musl
inputs: [../lib, ../src/include/uapi]
debian_source: tcc
command: tar xf musl.tar && CC=$CC sh build.sh && tar cf capacity-toolchain.tar toolchain
products: capacity-toolchain.tar

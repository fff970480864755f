description: Our key-value store, shared and isolated, with a filled store of each size
uses: securecells-runtime
inputs: [../workloads/kvstore, "${folder:benchmarks}/kvstore", ../runtime/common/string.c]
tools: python3
command: CC=$CC sh build.sh
products: [shared, shared.sv39, isolated]

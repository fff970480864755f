description: wget, as it is and with its download in a domain of Capacity
uses: capacity-toolchain
inputs: [../../benchmarks/capacity/flavours.sh, ../../benchmarks/capacity/wget]
debian_source: wget
tools: [make, patch]
command: sh build.sh
products: [wget.plain, wget.capacity, wget.counting]

description: wget, as it is and with its download in a domain of Capacity
uses: capacity-toolchain
inputs: [../workloads/flavours.sh, ../workloads/wget]
debian_source: wget
tools: [make, patch]
command: sh build.sh
products: [wget.plain, wget.capacity, wget.counting]

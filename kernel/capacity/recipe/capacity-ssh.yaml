description: OpenSSH's client, as it is and with its private key in a domain of Capacity
uses: capacity-toolchain
inputs: [../workloads/flavours.sh, ../workloads/ssh]
debian_source: openssh
packages: [autoconf, automake]
tools: [make, patch]
command: sh build.sh
products: [ssh.plain, ssh.capacity, ssh.counting]

description: nginx with TLS, as it is and in Capacity's domains
uses: [capacity-toolchain, capacity-openssl]
inputs: [../workloads/flavours.sh, ../workloads/nginx]
debian_source: nginx
packages: qemu-user
tools: [make, patch]
command: sh build.sh
products: [nginx.plain, nginx.capacity, nginx.counting]

description: A throwaway RSA key of 2,048 bits for a server in a guest
inputs: ${folder:benchmarks}/applications/make-key.sh
tools: openssl
command: sh ./make-key.sh
products: [server.key, server.crt, key-pieces]

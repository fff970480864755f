defaults: [securecells-simulator]
description: The simulator of the core with SecureCells and no page tables
name: securecells-no-sv39-simulator
uses: securecells-no-sv39-verilog
command: sh build.sh securecells-no-sv39-simulator securecells-no-sv39.v
products: securecells-no-sv39-simulator

defaults: [securecells-simulator]
description: The simulator of the core with SecureCells and its permission unit
name: securecells-hardware-simulator
uses: securecells-hardware-verilog
command: sh build.sh securecells-hardware-simulator securecells-hardware.v
products: securecells-hardware-simulator

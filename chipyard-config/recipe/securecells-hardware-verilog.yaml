defaults: [securecells-verilog]
description: The Verilog of the core with SecureCells and its permission unit
name: securecells-hardware-verilog
command: sh elaborate.sh simulation.PermissionUnitConfig securecells-hardware.v
products: securecells-hardware.v

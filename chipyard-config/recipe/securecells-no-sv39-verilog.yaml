defaults: [securecells-verilog]
description: The Verilog of the core with SecureCells and no page tables
name: securecells-no-sv39-verilog
command: sh elaborate.sh simulation.NoSv39Config securecells-no-sv39.v
products: securecells-no-sv39.v

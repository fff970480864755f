description: The simulator of the core with SecureCells and no page tables
use: securecells-simulator
name: securecells-no-sv39-simulator
uses: securecells-no-sv39-verilog
command: sh build.sh securecells-no-sv39-simulator securecells-no-sv39.v
products: securecells-no-sv39-simulator

description: A core as a tile for Chipyard, with its configs. `uses` names the core's Verilog.
uses: securecells-verilog
inputs: ../chipyard
tools: python3
command: python3 pack.py $(ls *.v | grep -vx tile.v) chipyard-files.tar
products: chipyard-files.tar

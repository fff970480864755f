# The same cores, from their Verilog as it is.
defaults: [cores]

systems:
  baseline:
    core:
      simulator:
        command: PLAIN=1 sh build.sh rocket-simulator rocket.v
  securecells:
    core:
      simulator:
        command: PLAIN=1 sh build.sh securecells-simulator securecells.v
  securecells-hardware:
    core:
      simulator:
        command: PLAIN=1 sh build.sh securecells-hardware-simulator securecells-hardware.v
  securecells-no-sv39:
    core:
      simulator:
        command: PLAIN=1 sh build.sh securecells-no-sv39-simulator securecells-no-sv39.v

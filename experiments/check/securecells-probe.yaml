description: One access across divisions, which gets through when the program is one division
build: {use: securecells-program, name: securecells-probes, inputs: ../../chipyard-config/checks}
command: program $PROBE
twin: program $PROBE twin
expect: {baseline: allowed, securecells: blocked, securecells-hardware: blocked}

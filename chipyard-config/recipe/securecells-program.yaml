description: Your C and assembly files, named in `inputs`, as the SecureCells program `program`
uses: securecells-runtime
tools: python3
command: |
  tar -xf runtime.tar
  find . -path ./runtime -prune -o -name '*.[cS]' -print0 | sort -z |
    xargs -0 sh runtime/securecells-cc program
products: [program, program.sv39]

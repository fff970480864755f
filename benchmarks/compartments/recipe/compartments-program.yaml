description: Your C files, named in `inputs`, as the program `program` on each system's back end
# A recipe in `uses` may bring more source, as source.tar.
per_system: true
uses: compartments-interface
command: |
  if ! grep -q cm_start *.c; then
    echo 'This system has no back end. Name a file that defines cm_start() in its build_with.inputs.' >&2
    exit 1
  fi
  mkdir interface && tar xf interface.tar -C interface
  [ ! -f source.tar ] || tar xf source.tar
  ${COMPILE:-$CC $CFLAGS -o program} -Wno-unused-parameter -D_GNU_SOURCE -I. -Iinterface *.c interface/*.c ${LIBRARIES-}
products: program

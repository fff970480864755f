description: Your C files, named in `inputs`, as the program `program` on each system's back end
# A recipe in `uses` may bring more source, as source.tar.
per_system: true
uses: compartments-interface
command: |
  for archive in interface.tar source.tar; do [ ! -f $archive ] || tar xf $archive; done
  ${COMPILE:-$CC $CFLAGS -o program} -D_GNU_SOURCE -I. *.c ${LIBRARIES-}
products: program

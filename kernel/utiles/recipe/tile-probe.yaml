description: The probes and the stress test for µTiles, and its library's example
uses: libutiles
inputs:
  - ../checks/probe
  - ../lib/calls.h
  - ../lib/example.c
command: |
  flags="$CFLAGS -Wno-unused-parameter -Wno-missing-field-initializers -D_GNU_SOURCE"
  $CC $flags -c access.c setting.c
  $CC $flags -o tile-probe main.c doors.c errors.c rights.c access.o setting.o libutiles.a
  $CC $flags -o tile-stress stress.c access.o setting.o libutiles.a
  $CC $CFLAGS -o tile-example example.c libutiles.a
products: [tile-probe, tile-stress, tile-example]

description: The library of µTiles, and its header with the kernel's folded in
inputs: [../lib, ../src/include/uapi]
toolchain: gcc
command: |
  $CC $CFLAGS -D_GNU_SOURCE -fPIC -fvisibility=hidden -I. -c calls.c heap.c threads.c
  $($CC -print-prog-name=ar) rcsD libutiles.a calls.o heap.o threads.o
  sed -i -e '\|<linux/utiles.h>|{r linux/utiles.h' -e 'd}' utiles.h
products: [libutiles.a, utiles.h]

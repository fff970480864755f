description: Debian's source of zlib's deflate and inflate, set to need no C library
debian_source: zlib
command: |
  for name in adler32 deflate inffast inflate inftrees trees zutil; do
    printf '#define Z_SOLO\n#define NO_GZIP\n' | cat - "$SOURCE/$name.c" >$name.c
  done
  cp "$SOURCE"/*.h .
  tar cf source.tar *.c *.h
products: source.tar

tile-calls: &calls
  description: Each operation on a tile, against the nearest that plain Linux has
  systems: &measured [baseline, utiles]
  build: tile-calls
  command: tile-calls $test
  parser: metrics
  params:
    test:
      [create, create-evicting, map, map-evicting, protect-none, protect-read, lock,
       lock-evicting, thread, thread-or-fork]
allocation:
  <<: *calls
  description: Freeing and allocating a block in a tile, against glibc's malloc
  params:
    test: [by-id, by-handle]
    size: [1KiB, 4KiB, 16KiB, 64KiB, 256KiB, 512KiB]
kernel-size:
  description: The kernel's code, from the addresses of its symbols
  systems: *measured
  static: true
  # _etext is padded to a whole MiB, so this takes the last symbol before it.
  command: >-
    first=$(sed -n 's/ . _stext$//p' /proc/kallsyms);
    last=$(sed -n '/ _etext$/{x;p;q};h' /proc/kallsyms | cut -d' ' -f1);
    echo metric: text_bytes $((0x$last - 0x$first)) B
  parser: metrics

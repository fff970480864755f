description: Debian's LevelDB and its db_bench, as they are and with a tile for each thread
uses: libutiles
inputs:
  - ../workloads/leveldb/Makefile
  - ../workloads/leveldb/0001-give-each-thread-its-stack-in-a-tile-of-its-own.patch
  - ../workloads/leveldb/own-tile.h
  - ../workloads/leveldb/stack-probe.cc
debian_source: leveldb
libraries: libgmock-dev # db_bench includes its headers.
tools: [make, patch]
command: make -j$JOBS CXX=$CXX
products: [db_bench, db_bench-tiles, stack-probe]

description: LevelDB's db_bench, with random writes or reads of 16-byte keys and 100-byte values
category: application
build: [leveldb, stopwatch]
directory: ../../benchmarks
files: applications/common.sh
command: sh utiles/leveldb/run.sh
parser: metrics
timeout: 3600
params:
  test: [write, read]
  threads: [1, 2, 4, 8, 16, 32]
  records: 32000

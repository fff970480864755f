description: LevelDB's db_bench, with random writes or reads of 16-byte keys and 100-byte values
category: application
build: [leveldb, stopwatch, measured, shell-functions]
directory: ../workloads
command: sh leveldb/run.sh
parser: metrics
timeout: 3600
params:
  test: [write, read]
  threads: [1, 2, 4, 8, 16, 32]
  # LevelDB flushes in the background after about every 29,000, and drops a flush that it has not begun
  # when it closes. Near such a count, the work would differ from one boot to the next.
  records: 48000

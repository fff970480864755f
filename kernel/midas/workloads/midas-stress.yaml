failing-allocations:
  description: Fails each allocation in turn, in the reader and in the writer
  systems: &modes [midas, midas-write, midas-hybrid]
  build: double-fetch
  command: double-fetch failing-allocations
  parser: metrics
stress:
  description: stress-ng's memory, fork, futex and file stressors
  systems: *modes
  build: double-fetch
  packages: [e2fsprogs, stress-ng]
  directory: ../checks
  files: prepare.sh
  command: sh stress.sh $seconds
  params: {seconds: 600}
  parser: metrics
  timeout: 3600

description: Linux 5.10's own selftests, which pass or fail and are not timed
build: kselftests
directory: ${folder:benchmarks}/kselftests
command: sh run.sh $group
parser: metrics
timeout: 1800
choices:
  group: &all [vm, futex, seccomp]
params:
  group: *all

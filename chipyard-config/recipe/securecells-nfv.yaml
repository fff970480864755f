defaults: [securecells-program]
description: Our packet pipeline, shared and isolated
name: securecells-nfv
inputs: [../workloads/nfv, "${folder:benchmarks}/packets"]
# Two programs, since the bare switches of one would be entrances to every division of the other.
# A loop that starts in the middle of a word takes a cycle more each time, so all are aligned.
command: |
  tar -xf runtime.tar
  for stages in shared isolated; do
    sh runtime/securecells-cc $stages -falign-functions=4 -falign-jumps=4 -falign-loops=4 \
      driver.c functions.c verify.c $stages.c
  done
products: [shared, shared.sv39, isolated]

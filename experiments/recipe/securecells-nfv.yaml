description: Our packet pipeline, shared and isolated
use: securecells-program
name: securecells-nfv
inputs: ../../benchmarks/securecells/nfv
# Two programs, since the bare switches of one would be entrances to every division of the other.
command: |
  tar -xf runtime.tar
  for stages in shared isolated; do
    sh runtime/securecells-cc $stages driver.c functions.c verify.c $stages.c
  done
products: [shared, shared.sv39, isolated]

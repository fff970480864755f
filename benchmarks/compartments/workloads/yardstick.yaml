defaults:
  - /recipe@round-trip.build: compartments-program
  - /recipe@light-call.build: compartments-program
  - /recipe@handover.build: compartments-program
  - /recipe@create.build: compartments-program
  - /recipe@growth.build: compartments-program
  - /recipe@kvstore.build: compartments-program
  - /recipe@pipeline.build: compartments-program
  - /recipe@zlib.build: compartments-program
  - _self_

# Each `instructions` is for its largest size with processes, under Linux on Rocket.
round-trip:
  description: A call to another compartment and its return, with registers isolated
  category: micro
  build: {inputs: round-trip.c}
  command: program $HARNESS_EFFORT isolated
  parser: metrics
  marks_set_up: true
  instructions: 5e6
light-call:
  description: The same with registers and the stack shared, in a build that no probe is tried on
  category: micro
  build: {inputs: [round-trip.c, light-calls.h]}
  command: program $HARNESS_EFFORT shared
  parser: metrics
  marks_set_up: true
  instructions: 2e5
handover:
  description: A buffer is handed to a compartment and back
  category: micro
  build: {inputs: handover.c}
  command: program $HARNESS_EFFORT $size
  parser: metrics
  marks_set_up: true
  instructions: 4e6
  params: {size: [64, 4KiB, 64KiB, 256KiB]}
create:
  description: Making a compartment with one private page, by how many are made
  category: micro
  build: &growth {name: growth, inputs: growth.c}
  command: program $HARNESS_EFFORT create $compartments
  parser: metrics
  marks_set_up: true
  instructions: 2.5e7
  params: {compartments: [10, 100]}
growth:
  description: A call to each compartment in turn, by how many there are
  category: micro
  build: *growth
  command: program $HARNESS_EFFORT call $compartments
  parser: metrics
  marks_set_up: true
  instructions: 1.4e7
  timeout: 3600
  params: {compartments: [2, 10, 100, 1000]}
kvstore:
  description: A GET from the key-value store, with 512 items
  category: application
  build:
    inputs: [kvstore.c, "${folder:benchmarks}/kvstore"]
  command: program $HARNESS_EFFORT
  parser: metrics
  marks_set_up: true
  instructions: 1.7e7
pipeline:
  description: A packet goes to the firewall and to the NAT
  category: application
  build:
    inputs: [pipeline.c, "${folder:benchmarks}/packets"]
  command: program $HARNESS_EFFORT $size
  parser: metrics
  marks_set_up: true
  instructions: 1.5e7
  params: {size: 1472}
zlib:
  description: zlib in a sandbox deflates 8 KiB, in 16 calls
  category: application
  build:
    uses: [compartments-interface, zlib-source]
    inputs: sandbox.c
  command: program $HARNESS_EFFORT
  parser: metrics
  marks_set_up: true
  instructions: 3e6

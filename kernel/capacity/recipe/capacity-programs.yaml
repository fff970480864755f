description: Programs that are hard on Capacity's compiler, each built in four ways
uses: capacity-compilers
inputs: ../checks/programs
command: |
  tar xf capacity-toolchain.tar
  mkdir built
  for program in domains frames globals jumps library threads unions variadics; do
    for build in plain-O0 plain-O2 capacity-O0 capacity-O2; do
      toolchain/bin/${build%-*}-cc -${build#*-} -D_GNU_SOURCE -fwrapv -o built/$program.$build $program.c protect.c
    done
  done
  tar cf programs.tar -C built .
products: [programs.tar, same-output.sh]

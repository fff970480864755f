description: gcc compiling Linux; an equivalent of pts/build-linux-kernel, not a Phoronix result
notes: >-
  kernel-compile is an equivalent of the Phoronix test pts/build-linux-kernel, and not a Phoronix
  result. With build=part it compiles four files, and runs neither make nor the linker.
category: application
packages: gcc
build: stopwatch
directory: ${folder:benchmarks}/applications
files: [common.sh, kernel-compile]
command: sh kernel-compile/part.sh
parser: metrics
timeout: 3600
params:
  build: part
cases:
  build:
    part:
      build: linux-part
    tinyconfig: &whole
      build: linux-source
      command: sh kernel-compile/whole.sh $build
      packages:
        [make, libc6-dev, flex, bison, bc, libelf-dev, libssl-dev, perl, bash, coreutils,
         diffutils, findutils, grep, sed, mawk, gzip, xz-utils]
    defconfig: *whole

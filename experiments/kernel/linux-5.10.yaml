description: Debian's source of Linux 5.10
debian: linux-source-5.10
suite: bullseye
# Stands in where Debian's package cannot be had.
upstream:
  tarball: https://cdn.kernel.org/pub/linux/kernel/v5.x/linux-5.10.247.tar.xz
  sha256: "70c8b87ba1fcd8bfa663661934dc9bda92d0b5f3c0fc3197bb56399f69d9fe0c"

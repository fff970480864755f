description: Debian's source of Linux 5.10
debian: linux-source-5.10
suite: bullseye
# The mechanisms' patches are for this release, which both sources have.
version: 5.10.262-1
# Stands in where Debian's package cannot be had.
upstream:
  tarball: https://cdn.kernel.org/pub/linux/kernel/v5.x/linux-5.10.262.tar.xz
  sha256: "fae7da8a9b97e5386f0a3dc3c5c8a88be17fcf2d0792a58a5a0c5b4f5775b483"

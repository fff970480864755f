description: Debian's source of Linux 6.12
debian: linux-source-6.12
suite: bookworm
# Stands in where Debian's package cannot be had.
upstream:
  tarball: https://cdn.kernel.org/pub/linux/kernel/v6.x/linux-6.12.61.tar.xz
  sha256: "1a69745105528676f12f29dc2494945d96cb23666dcc5223794abc22415f1735"

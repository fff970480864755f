description: Debian's source of Linux 6.1
debian: linux-source-6.1
suite: bookworm
# Stands in where Debian's package cannot be had.
upstream:
  tarball: https://cdn.kernel.org/pub/linux/kernel/v6.x/linux-6.1.159.tar.xz
  sha256: "1f207ebe93980829ecc0a18b694816f22b715e9893767731651969a168342b9e"

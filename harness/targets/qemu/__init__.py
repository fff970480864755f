"""Linux guests in QEMU."""

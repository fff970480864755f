"""A Linux guest that runs from memory, whatever machine it is on: QEMU or a simulated core."""

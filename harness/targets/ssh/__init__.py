"""The `ssh` target: a real machine, in the kernel that it runs or booted into each system's."""

"""Linux kernels: sources, changes to them, configuration, compiling, and prebuilt images."""

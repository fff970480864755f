"""The cache, and what is built through it: sources, kernels, guest roots and recipes."""

"""A core design, simulated cycle by cycle."""

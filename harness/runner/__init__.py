"""Plans an experiment, and runs it or what is left of it."""

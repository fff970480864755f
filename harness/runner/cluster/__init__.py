"""Runs on a Slurm cluster. A job is a part of one run, and has all of its systems on one node."""

"""Running commands on a machine, near or far, so that a lost connection loses nothing."""

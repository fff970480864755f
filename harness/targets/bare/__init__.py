"""What the targets with no operating system have in common."""

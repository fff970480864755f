# For the baseline in a `defaults` list, where it must come before the other systems.
env: {}

description: This machine, as it is running
kind: local

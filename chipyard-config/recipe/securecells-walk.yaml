defaults: [securecells-program]
description: Our program for the cycles of a miss in both TLBs
name: walk
inputs: ../workloads/walk.c

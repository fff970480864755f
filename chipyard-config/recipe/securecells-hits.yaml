defaults: [securecells-program]
description: Our program for the cycles of a TLB hit, and of a call through a gate
name: securecells-hits
inputs: ../workloads/hits.c

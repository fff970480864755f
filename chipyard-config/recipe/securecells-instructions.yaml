defaults: [securecells-program]
description: Our program for the cycles of each instruction
name: instructions
inputs: ../workloads/instructions.c

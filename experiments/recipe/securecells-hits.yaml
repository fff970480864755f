description: Our program for the cycles of a TLB hit, and of a call through a gate
use: securecells-program
name: securecells-hits
inputs: ../../benchmarks/securecells/hits.c

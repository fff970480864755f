# SPDX-License-Identifier: GPL-2.0-only
# The common case of a slow path then needs no frame.
ccflags-y := -foptimize-sibling-calls

obj-y := accesses.o calls.o colours.o counters.o faults.o grants.o heap.o holders.o kept.o \
	 loader.o loans.o objects.o per_cpu.o raw.o signatures.o sources.o stacks.o table.o \
	 violations.o
obj-y += test/

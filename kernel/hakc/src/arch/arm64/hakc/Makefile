# SPDX-License-Identifier: GPL-2.0-only
obj-y := accesses.o colours.o counters.o heap.o loader.o loans.o signatures.o violations.o
obj-y += test/

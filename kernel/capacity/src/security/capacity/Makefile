# SPDX-License-Identifier: GPL-2.0-only
obj-$(CONFIG_SECURITY_CAPACITY) := capacity.o

capacity-y := calls.o counters.o descriptors.o domains.o failures.o lsm.o memory.o paths.o \
	      process.o signals.o

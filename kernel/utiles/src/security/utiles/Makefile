# SPDX-License-Identifier: GPL-2.0-only
obj-$(CONFIG_SECURITY_UTILES) := utiles.o

utiles-y := counters.o domains.o fault.o holds.o lsm.o memory.o space.o syscalls.o

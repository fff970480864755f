# SPDX-License-Identifier: GPL-2.0-only
obj-y := midas.o

midas-y := policy.o uaccess.o read.o extras.o snapshot.o version.o protect.o counters.o
midas-$(CONFIG_MIDAS_DETECTOR) += detector.o

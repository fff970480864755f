# SPDX-License-Identifier: GPL-2.0-only
obj-$(CONFIG_HAKC_TEST) := hakc_reader.o hakc_writer.o hakc_cliques.o hakc_many.o hakc_outside.o

# SPDX-License-Identifier: GPL-2.0-only
obj-$(CONFIG_HAKC_TEST) := hakc_reader.o hakc_writer.o hakc_cliques.o hakc_many.o hakc_driver.o \
			   hakc_slow_driver.o hakc_outside.o
hakc_outside-y := outside.o clique_probes.o grant_probes.o

// SPDX-License-Identifier: GPL-2.0-only
/* /proc/utiles */
#include <linux/init.h>
#include <linux/proc_fs.h>
#include <linux/seq_file.h>

#include "counters.h"

DEFINE_PER_CPU(unsigned long, utile_counters[UTILE_COUNTERS]);

static int __maybe_unused show_counters(struct seq_file *file, void *unused)
{
	static const char *const names[UTILE_COUNTERS] = {
		[UTILE_CREATED] = "created",
		[UTILE_DESTROYED] = "destroyed",
		[UTILE_FAULTS] = "faults",
		[UTILE_EVICTIONS] = "evictions",
		[UTILE_WRITE_PROTECTIONS] = "write_protections",
		[UTILE_VIOLATIONS] = "violations",
		[UTILE_REFUSALS] = "refusals",
	};
	int counter, cpu;

	for (counter = 0; counter < UTILE_COUNTERS; counter++) {
		unsigned long sum = 0;

		for_each_possible_cpu(cpu)
			sum += per_cpu(utile_counters[counter], cpu);
		seq_printf(file, "%s %lu\n", names[counter], sum);
	}
	return 0;
}

static int __init publish_counters(void)
{
	/* For root alone: they show when another process uses its secrets. */
	proc_create_single("utiles", 0400, NULL, show_counters);
	return 0;
}
late_initcall(publish_counters);

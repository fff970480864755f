// SPDX-License-Identifier: GPL-2.0-only
/* /proc/capacity */
#include <linux/init.h>
#include <linux/proc_fs.h>
#include <linux/seq_file.h>

#include "counters.h"

DEFINE_PER_CPU(unsigned long, capacity_counters[CAPACITY_COUNTERS]);

static const char *const counter_names[CAPACITY_COUNTERS] = {
	[CAPACITY_ENTRIES] = "entries",
	[CAPACITY_CALLS] = "system_calls",
	[CAPACITY_SIGNINGS] = "descriptors_signed",
	[CAPACITY_AUTHENTICATIONS] = "descriptors_authenticated",
	[CAPACITY_PRIVATE_OPENS] = "private_opens",
	[CAPACITY_DELEGATIONS] = "delegations",
	[CAPACITY_REFUSALS] = "refusals",
	[CAPACITY_FAILURES] = "failures",
};

static unsigned long total(enum capacity_counter counter)
{
	unsigned long sum = 0;
	int cpu;

	for_each_possible_cpu(cpu)
		sum += per_cpu(capacity_counters[counter], cpu);
	return sum;
}

static int __maybe_unused show_totals(struct seq_file *file, void *unused)
{
	enum capacity_counter counter;

	for (counter = 0; counter < CAPACITY_COUNTERS; counter++)
		seq_printf(file, "%s %lu\n", counter_names[counter], total(counter));
	return 0;
}

static int __init publish_totals(void)
{
	proc_create_single("capacity", 0400, NULL, show_totals);
	return 0;
}
late_initcall(publish_totals);

// SPDX-License-Identifier: GPL-2.0-only
/* Midas: /proc/midas, with a name and a number on each line. */
#include <linux/init.h>
#include <linux/midas.h>
#include <linux/proc_fs.h>
#include <linux/seq_file.h>

#include "counters.h"

DEFINE_PER_CPU(unsigned long, midas_calls);
DEFINE_PER_CPU(long [MIDAS_NR_COUNTERS], midas_counters);

static const char * const midas_counter_names[MIDAS_NR_COUNTERS] = {
	[MIDAS_CACHED_READS]	= "cached_reads",
	[MIDAS_SNAPSHOTS]	= "snapshots",
	[MIDAS_EXCERPTS]	= "excerpts",
	[MIDAS_COPIES]		= "copies",
	[MIDAS_FAULTS]		= "faults",
	[MIDAS_STARVED_CALLS]	= "starved_calls",
	[MIDAS_DOUBLE_FETCHES]	= "double_fetches",
	[MIDAS_LIVE_SNAPSHOTS]	= "live_snapshots",
	[MIDAS_LIVE_VERSIONS]	= "live_versions",
};

static int midas_show_counters(struct seq_file *file, void *unused)
{
	unsigned long calls = 0;
	int cpu, counter;

	for_each_possible_cpu(cpu)
		calls += per_cpu(midas_calls, cpu);
	seq_printf(file, "calls %lu\n", calls);

	for (counter = 0; counter < MIDAS_NR_COUNTERS; counter++) {
		long sum = 0;

		for_each_possible_cpu(cpu)
			sum += per_cpu(midas_counters[counter], cpu);
		seq_printf(file, "%s %ld\n", midas_counter_names[counter], sum);
	}
	return 0;
}

static int __init midas_counters_init(void)
{
	/* For root alone: they show what other users' calls are doing. */
	return proc_create_single("midas", 0400, NULL, midas_show_counters) ? 0 : -ENOMEM;
}
fs_initcall(midas_counters_init);

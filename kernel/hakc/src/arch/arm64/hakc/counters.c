// SPDX-License-Identifier: GPL-2.0-only
/* /proc/hakc. It has only the violations, unless hakc.count=1 sends every check the slow way. */
#include <linux/moduleparam.h>
#include <linux/proc_fs.h>
#include <linux/seq_file.h>

#include "counters.h"

#undef MODULE_PARAM_PREFIX
#define MODULE_PARAM_PREFIX "hakc."

DEFINE_STATIC_KEY_FALSE(hakc_counting);
DEFINE_PER_CPU(unsigned long [HAKC_COUNTERS], hakc_counts);

static bool count __ro_after_init;
module_param(count, bool, 0444);

static const char *const names[HAKC_COUNTERS] = {
	[HAKC_VIOLATIONS] = "violations",
	[HAKC_TRANSITIONS] = "transitions",
	[HAKC_DATA_CHECKS] = "data_checks",
	[HAKC_CODE_CHECKS] = "code_checks",
	[HAKC_SIGNINGS] = "signings",
	[HAKC_AUTHENTICATIONS] = "authentications",
	[HAKC_ALLOCATIONS] = "allocations",
	[HAKC_GRANTS_MADE] = "grants",
	[HAKC_LOANS] = "loans",
};

static int show(struct seq_file *file, void *unused)
{
	int counter, cpu;

	for (counter = 0; counter < (count ? HAKC_COUNTERS : HAKC_VIOLATIONS + 1); counter++) {
		unsigned long sum = 0;

		for_each_possible_cpu(cpu)
			sum += per_cpu(hakc_counts[counter], cpu);
		seq_printf(file, "%s %lu\n", names[counter], sum);
	}
	return 0;
}

static int __init start_counters(void)
{
	if (count)
		static_branch_enable(&hakc_counting);
	return proc_create_single("hakc", 0400, NULL, show) ? 0 : -ENOMEM;
}
fs_initcall(start_counters);

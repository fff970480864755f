/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _HAKC_COUNTERS_H
#define _HAKC_COUNTERS_H

#include <linux/jump_label.h>
#include <linux/percpu.h>

enum hakc_counter {
	HAKC_VIOLATIONS,
	HAKC_TRANSITIONS,
	HAKC_DATA_CHECKS,
	HAKC_CODE_CHECKS,
	HAKC_SIGNINGS,
	HAKC_AUTHENTICATIONS,
	HAKC_ALLOCATIONS,
	HAKC_GRANTS_MADE,
	HAKC_LOANS,
	HAKC_COUNTERS
};

DECLARE_STATIC_KEY_FALSE(hakc_counting);
DECLARE_PER_CPU(unsigned long [HAKC_COUNTERS], hakc_counts);

static __always_inline void hakc_count(enum hakc_counter counter)
{
	if (counter == HAKC_VIOLATIONS || static_branch_unlikely(&hakc_counting))
		this_cpu_inc(hakc_counts[counter]);
}

#endif

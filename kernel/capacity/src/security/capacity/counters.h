/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _SECURITY_CAPACITY_COUNTERS_H
#define _SECURITY_CAPACITY_COUNTERS_H

#include <linux/percpu.h>

enum capacity_counter {
	CAPACITY_ENTRIES,
	CAPACITY_CALLS,
	CAPACITY_SIGNINGS,
	CAPACITY_AUTHENTICATIONS,
	CAPACITY_PRIVATE_OPENS,
	CAPACITY_DELEGATIONS,
	CAPACITY_REFUSALS,
	CAPACITY_FAILURES,
	CAPACITY_COUNTERS
};

DECLARE_PER_CPU(unsigned long, capacity_counters[CAPACITY_COUNTERS]);

#define capacity_count(counter) this_cpu_inc(capacity_counters[counter])

#endif

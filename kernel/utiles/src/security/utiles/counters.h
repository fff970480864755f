/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _SECURITY_UTILES_COUNTERS_H
#define _SECURITY_UTILES_COUNTERS_H

#include <linux/percpu.h>

enum utile_counter {
	UTILE_CREATED,
	UTILE_DESTROYED,
	UTILE_FAULTS,
	UTILE_EVICTIONS,
	UTILE_WRITE_PROTECTIONS,
	UTILE_VIOLATIONS,
	UTILE_REFUSALS,
	UTILE_COUNTERS
};

DECLARE_PER_CPU(unsigned long, utile_counters[UTILE_COUNTERS]);

static inline void utile_count(enum utile_counter counter)
{
	this_cpu_inc(utile_counters[counter]);
}

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/* Midas: the counters in /proc/midas. */
#ifndef _MM_MIDAS_COUNTERS_H
#define _MM_MIDAS_COUNTERS_H

#include <linux/percpu.h>
#include <asm/midas_core.h>

enum midas_counter {
	MIDAS_CACHED_READS,
	MIDAS_SNAPSHOTS,
	MIDAS_EXCERPTS,
	MIDAS_COPIES,
	MIDAS_FAULTS,
	MIDAS_STARVED_CALLS,
	MIDAS_DOUBLE_FETCHES,
	MIDAS_LIVE_SNAPSHOTS,
	MIDAS_LIVE_VERSIONS,
	MIDAS_NR_COUNTERS
};

DECLARE_PER_CPU(long [MIDAS_NR_COUNTERS], midas_counters);

#define midas_count(counter)	midas_cpu_add(midas_counters[counter], 1)
#define midas_uncount(counter)	midas_cpu_add(midas_counters[counter], -1)

#endif /* _MM_MIDAS_COUNTERS_H */

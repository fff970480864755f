/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Midas: the byte cache of hybrid mode. A read goes to the free end of the
 * cache, and is then committed. It is all inline, as most calls that read
 * anything pass through here.
 */
#ifndef _MM_MIDAS_CACHE_H
#define _MM_MIDAS_CACHE_H

#include <linux/midas.h>

#include "alignment.h"
#include "counters.h"
#include "detector.h"

/* A longer read would leave too little for the rest of the call. */
#define MIDAS_SMALL_READ	(MIDAS_CACHE_BYTES / 2)

/* Whether the cache is all that a read has to consult. */
static __always_inline bool midas_cache_is_alone(const struct midas_call *call)
{
	return (call->flags & (MIDAS_CACHE | MIDAS_EXTRAS)) == MIDAS_CACHE && !midas_detecting();
}

static __always_inline bool midas_cache_has_room(const struct midas_call *call, unsigned long start,
						 unsigned long size)
{
	size += midas_padding(call->nr_bytes, start);
	return call->nr_ranges < MIDAS_CACHE_RANGES && call->nr_bytes + size <= MIDAS_CACHE_BYTES;
}

/* Whether a small read is new to the cache, and fits. */
static __always_inline bool midas_cache_admits(const struct midas_call *call, unsigned long start,
					       unsigned long size)
{
	const struct midas_range *range = call->ranges + call->nr_ranges;

	if (likely(!call->nr_ranges))
		return true;
	while (range-- != call->ranges) {
		if (start < range->end && range->start < start + size)
			return false;
	}
	return midas_cache_has_room(call, start, size);
}

/* Where a read of @start goes. It is aligned as @start is. */
static __always_inline u8 *midas_cache_free_end(struct midas_call *call, unsigned long start)
{
	return call->bytes + call->nr_bytes + midas_padding(call->nr_bytes, start);
}

static __always_inline void midas_cache_commit(struct midas_call *call, unsigned long start,
					       unsigned long size)
{
	struct midas_range *next = call->ranges + call->nr_ranges;

	/* An array that is read in order takes one range. */
	if (call->nr_ranges && next[-1].end == start) {
		next[-1].end += size;
	} else {
		*next = (struct midas_range){ start, start + size };
		call->nr_ranges++;
	}
	call->nr_bytes += midas_padding(call->nr_bytes, start) + size;
	midas_count(MIDAS_CACHED_READS);
}

/* Whether @range holds @address. Shortens *@size to the bytes for which the answer is the same. */
static inline bool midas_range_holds(const struct midas_range *range, unsigned long address,
				     unsigned long *size)
{
	if (address >= range->end)
		return false;
	*size = min(*size, (address < range->start ? range->start : range->end) - address);
	return address >= range->start;
}

/* The cached bytes at @address, or NULL. Shortens *@size as midas_range_holds() does. */
static inline const u8 *midas_cache_find(const struct midas_call *call, unsigned long address,
					 unsigned long *size)
{
	const struct midas_range *range;
	const u8 *bytes = call->bytes;

	for (range = call->ranges; range < call->ranges + call->nr_ranges; range++) {
		bytes += midas_padding((unsigned long)bytes, range->start);
		if (midas_range_holds(range, address, size))
			return bytes + (address - range->start);
		bytes += range->end - range->start;
	}
	return NULL;
}

#endif /* _MM_MIDAS_CACHE_H */

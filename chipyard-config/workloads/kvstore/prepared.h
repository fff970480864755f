/* What host/prepare.c makes for sampled runs. An offset is from the start of `struct prepared`. */
#ifndef PREPARED_H
#define PREPARED_H

#include "sampling.h"
#include "store.h"

#define PAGE_BYTES 4096
#define WHOLE_PAGES __attribute__((aligned(PAGE_BYTES)))

/* What the core must read for itself. */
#define TLB_ENTRIES 1024
#define TLB_WAYS 4
#define TLB_SETS (TLB_ENTRIES / TLB_WAYS)
#define INDEX_PAGES (BUCKETS * sizeof(item_link) / PAGE_BYTES)
#define LATEST_USES 2048 /* Four times the lines of the data cache, shared among the windows. */

/* How to bring the caches and TLBs from one window's start to the next's. Lists are oldest first. */
struct warming {
	/* In `history`: each line used since the window before, in the order of its last use. */
	uint32_t history_start, history_count;
	/* The last use of each page that the TLB would hold, and all the latest uses. */
	uint32_t recent_count, recent[TLB_ENTRIES + INDEX_PAGES + LATEST_USES];
};

struct plan {
	struct warming windows[MOST_WINDOWS];
} WHOLE_PAGES;

/* An item links only to older ones, so the top of the largest store's slab serves each size. */
struct prepared {
	struct plan plans[SIZES][PATTERNS];
	item_link indexes[SIZES][BUCKETS] WHOLE_PAGES;
	struct item slab[MOST_ITEMS] WHOLE_PAGES;
	uint32_t history[];
};

static inline int size_number(long items)
{
	return __builtin_ctzl(items / FEWEST_ITEMS);
}

#endif

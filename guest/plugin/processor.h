/* SPDX-License-Identifier: MIT */
/* The model of one processor: a TLB and a cache for code and for data, above a second level. */
#ifndef PROCESSOR_H
#define PROCESSOR_H

#include "architecture.h"

#define RECENT_PAGES 256
#define MOST_FIRST_SETS 256

/* A page that a first-level TLB is known to hold. It only saves looking, and changes no count. */
struct recent_page {
	uint64_t key; /* Its number, and above that the epoch. */
	uint32_t first_line;
	uint32_t entry; /* In `tlb_entries`. */
};

/* All that serves fetches, or all that serves loads and stores. */
struct side {
	uint64_t epoch; /* It rises when every recent page may be out of date. */
	struct cache cache;
	uint32_t latest_lines[MOST_FIRST_SETS]; /* In each set. To use one again changes nothing. */
	struct recent_page recent[RECENT_PAGES];
	struct tlb first_tlb, superpage_tlb, *second_tlb;
};

struct processor {
	enum mode mode;
	struct side code, data;
	struct tlb second_tlbs[2];
	struct cache second_cache;
	struct space space;
	uint64_t last_roots[ROOTS]; /* Those that last mapped anything. */
	bool is_space_stale;
	struct generations generations;
};

/* The one that runs. It is made at its first use. */
struct processor *processor_find(void);
void processors_start_step(void);
void processor_follow_space(struct processor *cpu);
struct recent_page *processor_translate(struct processor *cpu, struct side *side, uint64_t key,
					uint64_t address);
void processor_use_line_slowly(struct processor *cpu, struct side *side, uint32_t line);

/* For an architecture's `flush`. With @is_broadcast, they reach every processor. */
void flush_owner(unsigned int owner, bool is_broadcast);
void flush_page(uint64_t address, unsigned int owner, bool is_broadcast);

/* These two run for nearly every access of the guest's. */
static inline struct recent_page *processor_recent(struct side *side, uint64_t key)
{
	struct recent_page *page = &side->recent[key % RECENT_PAGES];

	if (page->key != (key | side->epoch))
		return NULL;
	tlb_entries[page->entry].last_use = ++tlb_uses;
	return page;
}

static inline void processor_use_line(struct processor *cpu, struct side *side, uint32_t line)
{
	if (side->latest_lines[line & side->cache.set_mask] != line)
		processor_use_line_slowly(cpu, side, line);
}

#endif

/* SPDX-License-Identifier: MIT */
/* One level of cache: physical lines in sets. It is kept small, to fit in the host's own. */
#ifndef CACHE_H
#define CACHE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define LINE_SHIFT 6

struct cache_size {
	unsigned int kib, ways;
	bool evicts_at_random; /* Or else the least recently used. */
};

struct cache {
	uint32_t *lines;
	uint32_t set_mask;
	unsigned int ways;
	uint32_t random; /* 0 where it evicts the least recently used. */
};

static inline struct cache cache_new(struct cache_size size)
{
	size_t lines = (size_t)size.kib << (10 - LINE_SHIFT);

	return (struct cache){
		.lines = calloc(lines, sizeof(uint32_t)),
		.set_mask = lines / size.ways - 1,
		.ways = size.ways,
		.random = size.evicts_at_random,
	};
}

static inline void cache_empty(struct cache *cache)
{
	memset(cache->lines, 0, (cache->set_mask + 1UL) * cache->ways * sizeof(uint32_t));
}

/* For a cache that evicts the least recently used line. */
static inline bool cache_has_room(const struct cache *cache, uint32_t line)
{
	return !cache->lines[((line & cache->set_mask) + 1) * cache->ways - 1];
}

/* The set has its latest line first. */
static inline bool use_in_order(uint32_t *set, unsigned int ways, uint32_t line)
{
	uint32_t moved = line;

	for (unsigned int way = 0; way < ways; way++) {
		uint32_t next = set[way];

		set[way] = moved;
		if (next == line)
			return true;
		moved = next;
	}
	return false;
}

/* Returns whether it had the line, which it has afterwards. */
static inline bool cache_use(struct cache *cache, uint32_t line)
{
	uint32_t *set = &cache->lines[(line & cache->set_mask) * cache->ways];
	bool is_hit = false;

	if (!cache->random)
		return use_in_order(set, cache->ways, line);
	for (unsigned int way = 0; way < cache->ways; way++)
		is_hit |= set[way] == line;
	if (is_hit)
		return true;
	/* Marsaglia's xorshift. */
	cache->random ^= cache->random << 13;
	cache->random ^= cache->random >> 17;
	cache->random ^= cache->random << 5;
	set[cache->random % cache->ways] = line;
	return false;
}

#endif

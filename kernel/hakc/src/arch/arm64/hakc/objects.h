/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _HAKC_OBJECTS_H
#define _HAKC_OBJECTS_H

#include <linux/slab.h>
#include <linux/slub_def.h>

#include "table.h"

struct hakc_object {
	unsigned long start, size;
	enum {
		HAKC_IN_SLAB,
		HAKC_IN_PAGES,		/* From the page allocator or from vmalloc(). */
		HAKC_SYMBOL,		/* A variable, or the first granule of a function. */
		HAKC_PER_CPU_COPY,
		HAKC_DESCRIPTOR,	/* A struct page. */
		HAKC_STACK,
	} kind;
};

static inline bool hakc_is_within(const struct hakc_object *object, unsigned long first,
				  unsigned long last)
{
	return first - object->start < object->size && last - object->start < object->size;
}

/* The first page of the slab that has @address, or NULL. Any value will do. */
static inline struct page *hakc_slab_at(unsigned long address)
{
	struct page *head;

	if (!hakc_is_linear(address) || hakc_page_at(address)->use != HAKC_ORDINARY)
		return NULL;
	head = virt_to_head_page((void *)address);
	return test_bit(PG_slab, &head->flags) ? head : NULL;
}

static inline bool hakc_find_in_slab(unsigned long address, struct hakc_object *found)
{
	struct page *slab = hakc_slab_at(address);
	const struct kmem_cache *cache = slab ? slab->slab_cache : NULL;
	unsigned int offset;

	if (!cache)
		return false;
	offset = address - (unsigned long)page_address(slab);
	found->start = address - offset % cache->size + cache->red_left_pad;
	found->size = round_up(cache->object_size, HAKC_GRANULE);
	found->kind = HAKC_IN_SLAB;
	return offset / cache->size < slab->objects;
}

/* The whole of what was allocated or defined around @address. Any value and context will do. */
bool hakc_find_object(unsigned long address, struct hakc_object *found);

/* The page that @address describes, in the linear map, or 0 if it is in no struct page. */
unsigned long hakc_described_at(unsigned long address);

/* For an address in a page that is HAKC_FOR_PER_CPU. It also gives the per-CPU pointer. */
bool hakc_find_per_cpu(unsigned long address, struct hakc_object *found, unsigned long *pointer);

#endif

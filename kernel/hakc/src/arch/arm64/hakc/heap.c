// SPDX-License-Identifier: GPL-2.0-only
/* What a clique allocates becomes its own. Ownership and grants both end when memory is freed. */
#include <linux/export.h>

#include "counters.h"
#include "grants.h"

void __hakc_adopt(unsigned long allocation, const struct hakc_clique *self)
{
	struct hakc_object object;
	struct page *slab = hakc_slab_at(allocation);

	if (!hakc_find_object(allocation, &object) || (!slab && object.kind != HAKC_IN_PAGES))
		return;
	/* Others may still read such an object once it is freed, so it stays the kernel's. */
	if (slab && slab->slab_cache->flags & SLAB_TYPESAFE_BY_RCU)
		return hakc_grant(&object, hakc_compartment_of(self));
	/* devm_kmalloc() keeps the first bytes, and a free looks only at those. */
	if (allocation - object.start >= HAKC_GRANULE)
		hakc_paint(object.start, HAKC_GRANULE, HAKC_RAW, HAKC_KERNEL_COLOUR);
	hakc_count(HAKC_ALLOCATIONS);
	hakc_colour(allocation, object.start + object.size - allocation, self->signing_token);
}
EXPORT_SYMBOL(__hakc_adopt);

void hakc_release_object(const void *object, size_t size)
{
	unsigned long start = (unsigned long)object;

	if (*hakc_linear_entry(start) == HAKC_NEW_PACKET)
		*hakc_linear_entry(start) = 0;
	else
		hakc_paint_heap(start, round_up(size, HAKC_GRANULE), 0, HAKC_KERNEL_COLOUR);
}

static noinline void release_pages(struct page *page, union hakc_page *known, unsigned long count)
{
	bool is_painted = false;
	unsigned long i;

	for (i = 0; i < count; i++) {
		if (!known[i].any)
			continue;
		is_painted |= known[i].is_painted;
		if (known[i].is_described)
			hakc_colour((unsigned long)&page[i], sizeof(*page), 0);
		known[i].any = 0;
	}
	/* An object in a slab may reach from the page that is noted into another. */
	if (is_painted)
		hakc_colour((unsigned long)page_address(page), count * PAGE_SIZE, 0);
}

void hakc_reset_pages(struct page *page, unsigned int order)
{
	union hakc_page *known = hakc_page_at((unsigned long)page_address(page));

	if (unlikely(order || known->any))
		release_pages(page, known, 1UL << order);
}

void hakc_new_pages(struct page *page, unsigned int order, gfp_t flags)
{
	unsigned long i;

	hakc_reset_pages(page, order);
	for (i = 1; unlikely(i < 1UL << order) && !(flags & __GFP_COMP); i++)
		hakc_page_at((unsigned long)page_address(page + i))->continues = true;
}

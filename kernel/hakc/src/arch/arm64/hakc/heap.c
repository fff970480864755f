// SPDX-License-Identifier: GPL-2.0-only
/* What a clique allocates becomes its own, until the hooks of linux/hakc.h see it freed. */
#include <linux/export.h>
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/slub_def.h>
#include <linux/vmalloc.h>

#include "colours.h"
#include "counters.h"
#include "heap.h"

unsigned long hakc_rest_of_object(unsigned long address)
{
	unsigned long offset, size;
	struct page *head;

	if (!virt_addr_valid(address))
		return 0;
	head = virt_to_head_page((void *)address);
	offset = address - (unsigned long)page_address(head);
	if (!PageSlab(head))
		return PageCompound(head) ? page_size(head) - offset : 0;
	size = head->slab_cache->size;
	return size - offset % size;
}

/* An object that others may still read once it is freed must not change its colour under them. */
static bool can_change_hands(const struct kmem_cache *cache, unsigned long object)
{
	return IS_ALIGNED(object | cache->size, HAKC_BLOCK) &&
	       !(cache->flags & (SLAB_TYPESAFE_BY_RCU | SLAB_RED_ZONE));
}

void __hakc_adopt(unsigned long allocation, const struct hakc_clique *self)
{
	void *pointer = (void *)allocation;
	struct vm_struct *area;
	unsigned long size;
	struct page *head;

	if (allocation < PAGE_OFFSET || IS_ERR(pointer))
		return;
	if (virt_addr_valid(allocation)) {
		head = virt_to_head_page(pointer);
		size = hakc_rest_of_object(allocation);
		if (PageSlab(head) ? !can_change_hands(head->slab_cache, allocation) : !size)
			return;
		if (!PageSlab(head))
			set_bit(PG_mte_tagged, &head->flags);
	} else {
		area = is_vmalloc_addr(pointer) && in_task() ? find_vm_area(pointer) : NULL;
		if (!area || area->addr != pointer || !(area->flags & VM_ALLOC))
			return;
		size = get_vm_area_size(area);
		hakc_flag_pages(allocation, size);
	}
	hakc_count(HAKC_ALLOCATIONS);
	hakc_colour(allocation, size, self->signing_token);
}
EXPORT_SYMBOL(__hakc_adopt);

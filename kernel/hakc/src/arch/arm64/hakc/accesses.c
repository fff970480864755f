// SPDX-License-Identifier: GPL-2.0-only
/* The checks of loads and stores, where the fast paths of scripts/hakc/inline.c cannot tell. */
#include <linux/export.h>
#include <linux/sched/task_stack.h>
#include <linux/sizes.h>
#include <asm/sections.h>

#include "counters.h"
#include "violations.h"

#define LARGEST_RANGE SZ_1G

void __hakc_check_access(unsigned long address, const struct hakc_clique *self)
{
	unsigned long owner = hakc_owner(address);

	hakc_count(HAKC_DATA_CHECKS);
	if (owner && !hakc_covers(self->access_token, owner))
		hakc_deny(self, _RET_IP_, "an access to", address);
}
EXPORT_SYMBOL(__hakc_check_access);

/* The kernel's memory has one colour, so what is known of its layout has to stand in. */
static bool in_same_region(unsigned long base, unsigned long first, unsigned long last)
{
	unsigned long start = (unsigned long)task_stack_page(current), size = THREAD_SIZE;
	struct page *head;

	if (base - start >= size) {
		start = (unsigned long)_text;
		size = _end - _text;
	}
	if (base - start >= size) {
		if (!virt_addr_valid(base))
			return true;
		head = virt_to_head_page((void *)base);
		if (!PageSlab(head) && !PageCompound(head))
			return true;
		start = (unsigned long)page_address(head);
		size = page_size(head);
	}
	return first - start < size && last - start < size;
}

/* An offset leads from a clique's memory to a clique that is open to @self, or stays the kernel's. */
static bool leads_to(unsigned long base, unsigned long first, unsigned long size,
		     const struct hakc_clique *self)
{
	unsigned long last = first + size - 1, blocks;
	bool from_clique;

	if (size > LARGEST_RANGE || last < first)
		return false;
	if (!hakc_is_upper(base))
		return last < PAGE_OFFSET;
	from_clique = hakc_owner(base);
	if (!from_clique && ((base ^ first) | (base ^ last)) & PAGE_MASK &&
	    !in_same_region(base, first, last))
		return false;
	for (blocks = last / HAKC_BLOCK - first / HAKC_BLOCK + 1; blocks--; first += HAKC_BLOCK) {
		unsigned long owner = hakc_owner(first);

		if (from_clique ? !hakc_covers(self->access_token, owner) : owner)
			return false;
	}
	return true;
}

/*
 * A size of 0 is for a pointer that is only passed on. C lets that, and @base too, point just past
 * the end of an object.
 */
static bool is_permitted(unsigned long base, unsigned long address, unsigned long size,
			 const struct hakc_clique *self)
{
	if (leads_to(base, address, size ?: 1, self))
		return true;
	if (!size && address >= base)
		return leads_to(address > base ? base : base - 1, address - 1, 1, self);
	return address < base && !hakc_covers(self->access_token, hakc_owner(base)) &&
	       leads_to(base - 1, address, size ?: 1, self);
}

void __hakc_check_range(unsigned long base, unsigned long address, unsigned long size,
			const struct hakc_clique *self)
{
	hakc_count(HAKC_DATA_CHECKS);
	if (!is_permitted(base, address, size, self))
		hakc_deny(self, _RET_IP_, "an offset to",
			  leads_to(base, address, 1, self) ? address + size - 1 : address);
}
EXPORT_SYMBOL(__hakc_check_range);

/* For a variable of @limit bytes. One that has no colour, such as a local, must not be left. */
void __hakc_check_variable(unsigned long base, unsigned long limit, unsigned long address,
			   unsigned long size, const struct hakc_clique *self)
{
	hakc_count(HAKC_DATA_CHECKS);
	if (address - base <= limit && size <= limit - (address - base))
		return;
	if (!hakc_owner(base) || !is_permitted(base, address, size, self))
		hakc_deny(self, _RET_IP_, "an offset to", address);
}
EXPORT_SYMBOL(__hakc_check_variable);

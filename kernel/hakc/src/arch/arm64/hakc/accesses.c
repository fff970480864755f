// SPDX-License-Identifier: GPL-2.0-only
/* The checks of loads and stores, where the fast paths of scripts/hakc/inline.c cannot tell. */
#include <linux/export.h>
#include <linux/sizes.h>

#include "calls.h"
#include "counters.h"
#include "sources.h"
#include "stacks.h"
#include "violations.h"

#define LARGEST_RANGE SZ_1G

/* A slab's struct page belongs to the allocator, and not to the objects in it. */
static bool is_own_descriptor(unsigned long address, const struct hakc_clique *self)
{
	return !hakc_slab_at(hakc_described_at(address)) && hakc_describes_usable(address, self);
}

static noinline bool is_usable_after_all(unsigned long address, const struct hakc_clique *self)
{
	hakc_receive_contents(address, self);
	hakc_wait_for_grants();
	return hakc_may_use(address, self) || is_own_descriptor(address, self);
}

static noinline bool becomes_usable(unsigned long address, unsigned long origin,
				    unsigned long source, unsigned long how,
				    const struct hakc_clique *self)
{
	struct hakc_object object;

	if (hakc_receive_new(address, origin, source, how, self) || hakc_may_use(address, self))
		return true;
	if (hakc_receive(&object, origin, source, how, self))
		return hakc_is_within(&object, address, address);
	return hakc_may_use(address, self) || is_usable_after_all(address, self);
}

static noinline unsigned long check_access(unsigned long address, unsigned long origin,
					   unsigned long source, unsigned long how,
					   const struct hakc_clique *self, unsigned long site)
{
	if (becomes_usable(address, origin, source, how, self))
		return hakc_coloured(address);
	hakc_deny(self, site, "an access to", address);
	return address;
}

/* Whether the memory is the kernel's, in the linear map, and has been granted. */
static __always_inline bool is_plainly_held(unsigned long address, const struct hakc_clique *self)
{
	unsigned int entry = hakc_is_linear(address) ? *hakc_linear_entry(address) : 0;

	return !(entry & HAKC_OWNED) && hakc_holds(entry, hakc_compartment_of(self));
}

unsigned long __hakc_check_access(unsigned long address, unsigned long origin, unsigned long source,
				  unsigned long how, const struct hakc_clique *self)
{
	hakc_count(HAKC_DATA_CHECKS);
	/* Below the kernel's addresses, the access itself will fault. */
	if (hakc_in_live_frames(address) || address < PAGE_OFFSET)
		return address;
	if (is_plainly_held(address, self))
		return hakc_coloured(address);
	return check_access(address, origin, source, how, self, _RET_IP_);
}
EXPORT_SYMBOL(__hakc_check_access);

static noinline bool may_pass_unusable(unsigned long address, unsigned long origin,
				       unsigned long source, unsigned long how,
				       const struct hakc_clique *self)
{
	unsigned long owner = hakc_owner(address);

	/* It is a number, or leads to a device's registers. */
	if (!hakc_linear(address))
		return true;
	/* The compartment may give back what it was handed, though it may not look inside. */
	if (owner && hakc_is_handed(origin, source, self))
		return true;
	if (becomes_usable(address, origin, source, how, self) || hakc_describes_usable(address, self))
		return true;
	if (owner && hakc_may_call(address, self))
		return true;
	return how & HAKC_MAY_END && hakc_may_use(address - 1, self);
}

static __always_inline bool may_reach(unsigned long address, const struct hakc_clique *self)
{
	return hakc_in_live_frames(address) || hakc_may_use(address, self);
}

void __hakc_check_passed(unsigned long anchor, unsigned long offset, unsigned long origin,
			 unsigned long source, unsigned long how, const struct hakc_clique *self)
{
	unsigned long address = hakc_uncoloured(anchor + offset);

	hakc_count(HAKC_DATA_CHECKS);
	if (may_reach(address, self) || may_pass_unusable(address, origin, source, how, self))
		return;
	/* As on the fast path, the anchor will do: at a list's head, the cursor is outside the object. */
	if (!may_reach(address - offset, self))
		hakc_deny(self, _RET_IP_, "a pointer to", address);
}
EXPORT_SYMBOL(__hakc_check_passed);

/* Whether each granule of a range may be used, and is a clique's or the kernel's as @owned says. */
static __always_inline bool is_all_usable(unsigned long first, unsigned long last, unsigned int owned,
					  const struct hakc_clique *self)
{
	for (first = round_down(first, HAKC_GRANULE); first <= last; first += HAKC_GRANULE) {
		unsigned int entry = hakc_entry_at(first);

		if ((entry & HAKC_OWNED) != owned || !hakc_may_use_by(entry, first, self))
			return false;
	}
	return true;
}

/*
 * From a clique's memory an offset must lead to an open clique's, and from the kernel's to what has
 * been granted. In a slab it must stay in its object, unless it is as short as a fast path's.
 */
static bool leads_to(unsigned long base, unsigned long first, unsigned long size,
		     const struct hakc_clique *self)
{
	unsigned long last = first + size - 1;
	struct hakc_object object;
	unsigned int owned;

	if (size > LARGEST_RANGE || last < first || last >= -HAKC_GRANULE)
		return false;
	if (hakc_in_live_frames(base))
		return hakc_in_live_frames(first) && hakc_in_live_frames(last);
	if (base < PAGE_OFFSET)
		return last < PAGE_OFFSET;
	owned = hakc_entry_at(base) & HAKC_OWNED;
	if (!owned && (size > HAKC_GRANULE || (base ^ first) & PAGE_MASK) &&
	    hakc_find_in_slab(base, &object))
		return hakc_is_within(&object, first, last) && is_all_usable(first, first, 0, self) &&
		       is_all_usable(last, last, 0, self);
	return is_all_usable(first, last, owned, self);
}

/* C lets a pointer that is only passed on, and @base too, point just past the end of an object. */
static bool is_permitted(unsigned long base, unsigned long address, unsigned long size,
			 unsigned long how, const struct hakc_clique *self)
{
	if (leads_to(base, address, size ?: 1, self))
		return true;
	if (!size && address >= base)
		return how & HAKC_MAY_END &&
		       leads_to(address > base ? base : base - 1, address - 1, 1, self);
	/* A clique's own pointer is never the end of the granted object that lies before it. */
	if (hakc_owner(base) && !hakc_owner(base - 1))
		return false;
	return address < base && leads_to(base - 1, address, size ?: 1, self);
}

static noinline bool becomes_permitted(unsigned long base, unsigned long address,
				       unsigned long size, unsigned long origin,
				       unsigned long source, unsigned long how,
				       const struct hakc_clique *self)
{
	struct hakc_object object;

	if (leads_to(base, address, size ?: 1, self))
		return true;
	if (hakc_receive(&object, origin, source, how, self))
		return hakc_is_within(&object, address, address + (size ?: 1) - 1) && size <= object.size;
	if (is_permitted(base, address, size, how, self))
		return true;
	hakc_receive_contents(base, self);
	hakc_wait_for_grants();
	if (is_permitted(base, address, size, how, self))
		return true;
	/* A pointer that is passed on may be a number, or be for a device's registers. */
	if (!size)
		return !hakc_linear(address) || hakc_describes_usable(address, self);
	return size <= sizeof(long) && is_own_descriptor(address, self);
}

/* A new packet, or one that shows another holder's colour. */
static __always_inline bool is_plainly_permitted(unsigned long base, unsigned long address,
						 unsigned long size, unsigned long origin,
						 unsigned long source, unsigned long how,
						 const struct hakc_clique *self)
{
	unsigned long last = address + (size ?: 1) - 1;

	if (size > HAKC_GRANULE || address < base || last < address)
		return false;
	if (is_plainly_held(base, self))
		return !((base ^ last) & PAGE_MASK) && is_plainly_held(address, self) &&
		       is_plainly_held(last, self);
	return base == origin && hakc_receive_new(last, origin, source, how, self);
}

static noinline unsigned long check_range(unsigned long base, unsigned long address,
					  unsigned long size, unsigned long origin,
					  unsigned long source, unsigned long how,
					  const struct hakc_clique *self, unsigned long site)
{
	if (!is_plainly_permitted(base, address, size, origin, source, how, self) &&
	    !becomes_permitted(base, address, size, origin, source, how, self)) {
		hakc_deny(self, site, "an offset to",
			  leads_to(base, address, 1, self) ? address + size - 1 : address);
		return address;
	}
	if (how & HAKC_RAW_WRITE)
		__hakc_note_raw_write(address, size);
	return address < PAGE_OFFSET ? address : hakc_coloured(address);
}

unsigned long __hakc_check_range(unsigned long base, unsigned long address, unsigned long size,
				 unsigned long origin, unsigned long source, unsigned long how,
				 const struct hakc_clique *self)
{
	hakc_count(HAKC_DATA_CHECKS);
	base = hakc_uncoloured(base);
	address = hakc_uncoloured(address);
	if (hakc_in_live_frames(base) && address >= current_stack_pointer && size < THREAD_SIZE &&
	    address <= hakc_end_of_frames() - max(size, 1UL))
		return address;
	return check_range(base, address, size, origin, source, how, self, _RET_IP_);
}
EXPORT_SYMBOL(__hakc_check_range);

/* For a variable of @limit bytes. One that has no colour, such as a local, must not be left. */
void __hakc_check_variable(unsigned long base, unsigned long limit, unsigned long address,
			   unsigned long size, const struct hakc_clique *self)
{
	hakc_count(HAKC_DATA_CHECKS);
	if (address - base <= limit && size <= limit - (address - base))
		return;
	if (hakc_in_live_frames(base) || !hakc_owner(base) ||
	    !is_permitted(base, hakc_uncoloured(address), size, HAKC_MAY_END, self))
		hakc_deny(self, _RET_IP_, "an offset to", address);
}
EXPORT_SYMBOL(__hakc_check_variable);

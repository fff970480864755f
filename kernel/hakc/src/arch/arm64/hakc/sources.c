// SPDX-License-Identifier: GPL-2.0-only
/*
 * Which pointers the kernel has handed to a compartment. They are a gate's arguments, the results
 * of the kernel's functions, and whatever the kernel keeps in its own objects. An object is granted
 * when such a pointer to it is first used, since the kernel changes its members at any time.
 *
 * So that a compartment does not forge one, each pointer that it stores is checked, and any other
 * word that it writes at an index is marked as raw.
 */
#include <linux/export.h>

#include "sources.h"

/* Another compartment that has led to this call can hand over only what it holds itself. */
static bool is_handed_on_stack(unsigned long origin, unsigned long slot,
			       const struct hakc_clique *self)
{
	unsigned int caller = hakc_compartment(hakc_frames_owner(slot)), entry = hakc_entry_at(origin);

	if (!caller || caller == hakc_compartment_of(self))
		return !caller;
	return entry & HAKC_OWNED || hakc_holds(entry, caller);
}

bool hakc_is_handed(unsigned long origin, unsigned long source, const struct hakc_clique *self)
{
	if (source <= HAKC_FROM_KERNEL)
		return source;
	source = hakc_uncoloured(source);
	if (hakc_in_live_frames(source))
		return is_handed_on_stack(origin, source, self);
	return !(hakc_entry_at(source) & (HAKC_OWNED | hakc_raw_bit(source)));
}

static bool is_per_cpu(unsigned long address)
{
	unsigned long linear = hakc_linear(address);

	return linear && hakc_page_at(linear)->use == HAKC_FOR_PER_CPU;
}

bool hakc_receive(struct hakc_object *object, unsigned long origin, unsigned long source,
		  unsigned long how, const struct hakc_clique *self)
{
	unsigned int entry;

	/* The origin may also be one of several, not all of which are per-CPU. */
	if (how & HAKC_PER_CPU && is_per_cpu(origin + per_cpu_offset(0)))
		origin += per_cpu_offset(0);
	entry = hakc_entry_at(origin);
	if (entry & HAKC_OWNED || hakc_holds(entry, hakc_compartment_of(self)) ||
	    !hakc_is_handed(origin, source, self))
		return false;
	if (!hakc_find_object(origin, object))
		return false;
	/* Nothing would end the grant of a stack's frame. */
	if (how & HAKC_ONLY_NOW || object->kind == HAKC_STACK)
		return true;
	hakc_grant(object, hakc_compartment_of(self));
	return false;
}

void __hakc_receive(unsigned long origin, unsigned long source, unsigned long how,
		    const struct hakc_clique *self)
{
	struct hakc_object object;

	if (!hakc_in_live_frames(origin) && !hakc_receive_new(origin, origin, source, how, self))
		hakc_receive(&object, origin, source, how, self);
}
EXPORT_SYMBOL(__hakc_receive);

void hakc_receive_contents(unsigned long address, const struct hakc_clique *self)
{
	struct hakc_object pages;

	if (!hakc_is_linear(address) || !hakc_find_object(address, &pages) ||
	    pages.kind != HAKC_IN_PAGES)
		return;
	if (hakc_may_use((unsigned long)virt_to_page((void *)address), self) ||
	    hakc_may_use((unsigned long)virt_to_page((void *)pages.start), self))
		hakc_grant_raw(&pages, hakc_compartment_of(self));
}

bool hakc_describes_usable(unsigned long address, const struct hakc_clique *self)
{
	unsigned long page = hakc_described_at(address), offset;

	for (offset = 0; page && offset < PAGE_SIZE; offset += HAKC_GRANULE)
		if (hakc_may_use(page + offset, self))
			return true;
	return false;
}

void hakc_hand_to_owner(const void *keeper, const void *object)
{
	unsigned int compartment = hakc_compartment(hakc_owner((unsigned long)keeper));
	struct hakc_object found;

	if (compartment && hakc_find_object((unsigned long)object, &found))
		hakc_grant(&found, compartment);
}

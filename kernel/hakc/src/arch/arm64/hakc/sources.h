/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _HAKC_SOURCES_H
#define _HAKC_SOURCES_H

#include "grants.h"
#include "stacks.h"

/* Whether @origin has been handed over in @source, which is a slot or one of HAKC_FROM_*. */
bool hakc_is_handed(unsigned long origin, unsigned long source, const struct hakc_clique *self);

/*
 * Grants the object at @origin if it has been handed over, and then returns false. It returns true
 * if @object has been handed over but may be used only this once.
 */
bool hakc_receive(struct hakc_object *object, unsigned long origin, unsigned long source,
		  unsigned long how, const struct hakc_clique *self);

/* The commonest source, such as the member of a struct sk_buff that leads to its packet. */
static __always_inline bool hakc_is_in_granted_object(unsigned long source)
{
	unsigned int entry;

	source = hakc_uncoloured(source);
	entry = hakc_is_linear(source) ? *hakc_linear_entry(source) : 0;
	return entry && !(entry & (HAKC_OWNED | HAKC_RAW));
}

/* The short way, for a range from @origin to @last in an object that has no holder. */
static __always_inline bool hakc_receive_new(unsigned long last, unsigned long origin,
					     unsigned long source, unsigned long how,
					     const struct hakc_clique *self)
{
	if (how & (HAKC_PER_CPU | HAKC_ONLY_NOW) || !hakc_is_linear(origin) ||
	    *hakc_linear_entry(origin) & (HAKC_OWNED | HAKC_HOLDERS))
		return false;
	return (hakc_is_in_granted_object(source) || hakc_is_handed(origin, source, self)) &&
	       hakc_grant_new(origin, last, hakc_compartment_of(self));
}

/* A page comes with its struct page. This grants the pages around @address, if they did. */
void hakc_receive_contents(unsigned long address, const struct hakc_clique *self);

/* Whether @address is in the struct page of memory that @self may use. */
bool hakc_describes_usable(unsigned long address, const struct hakc_clique *self);

#endif

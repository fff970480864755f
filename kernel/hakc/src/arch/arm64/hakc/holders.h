/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _HAKC_HOLDERS_H
#define _HAKC_HOLDERS_H

#include "colours.h"

/* A set of compartments. One with a single member has that member's number, and 0 is empty. */
struct hakc_set {
	u16 newest, rest;		/* A compartment, and the set of the others. */
	u16 first_child, sibling;	/* The sets that have this one as their rest. */
	u16 leader;			/* The member whose colours the set has, or 0. */
	u8 colour;
};

extern struct hakc_set hakc_sets[HAKC_HOLDERS + 1];

/* For an entry without HAKC_OWNED. */
static inline bool hakc_holds(unsigned int entry, unsigned int compartment)
{
	unsigned int set = entry & HAKC_HOLDERS;

	for (; set > HAKC_MAX_COMPARTMENTS; set = hakc_sets[set].rest)
		if (hakc_sets[set].newest == compartment)
			return true;
	return set == compartment;
}

/* Whether @address, which has @entry, is an open clique's or has been granted. */
static inline bool hakc_may_use_by(unsigned int entry, unsigned long address,
				   const struct hakc_clique *self)
{
	if (entry & HAKC_OWNED)
		return hakc_covers(self->access_token, hakc_owner_by(entry, address));
	return hakc_holds(entry, hakc_compartment_of(self));
}

static inline bool hakc_may_use(unsigned long address, const struct hakc_clique *self)
{
	return hakc_may_use_by(hakc_entry_at(address), address, self);
}

/* The tag that goes with an entry without HAKC_OWNED. */
static inline unsigned int hakc_colour_for(unsigned int entry)
{
	unsigned int colour = hakc_sets[entry & HAKC_HOLDERS].colour;

	if (!(entry & HAKC_HOLDERS))
		return HAKC_KERNEL_COLOUR;
	if (colour == HAKC_SHARED_COLOUR || (entry & HAKC_RAW) != HAKC_RAW)
		return colour;
	return colour + HAKC_RAW_COLOUR;
}

void hakc_register_holder(const struct hakc_clique *clique);

/* The same entry with one more holder. Interrupts must be off. */
unsigned int hakc_add_holder(unsigned int entry, unsigned int compartment);

#endif

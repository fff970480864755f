// SPDX-License-Identifier: GPL-2.0-only
/*
 * Which clique owns what. A tag gives the colour, which compartments may share, and the table says
 * which of them it is.
 *
 * There is no lock. What is allocated or freed is one task's alone, and what is lent must be.
 */
#include "colours.h"

unsigned long hakc_owner(unsigned long address)
{
	unsigned int entry = hakc_entry_at(address);

	return entry & HAKC_OWNED ? hakc_owner_by(entry, address) : 0;
}

void hakc_colour(unsigned long start, unsigned long size, unsigned long owner)
{
	if (owner)
		hakc_paint(start, size, HAKC_OWNED | hakc_compartment(owner), __ffs(owner));
	else
		hakc_paint(start, size, 0, HAKC_KERNEL_COLOUR);
}

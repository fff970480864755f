/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _HAKC_COLOURS_H
#define _HAKC_COLOURS_H

#include "table.h"

/* With a token for hakc_colour(). A free or an allocation clears it, which ends the loan. */
#define HAKC_ON_LOAN HAKC_TOKEN(HAKC_LENT, 0)

static inline unsigned int hakc_compartment(unsigned long token)
{
	return token >> HAKC_COLOURS;
}

static inline unsigned int hakc_compartment_of(const struct hakc_clique *clique)
{
	return hakc_compartment(clique->signing_token);
}

/* Whether @token, which is for access or for entry, covers the clique whose token is @owner. */
static inline bool hakc_covers(unsigned long token, unsigned long owner)
{
	return hakc_compartment(token) == hakc_compartment(owner) && token & owner & HAKC_COLOUR_BITS;
}

/* For the @entry of @address, which has HAKC_OWNED. */
static inline unsigned long hakc_owner_by(unsigned int entry, unsigned long address)
{
	return HAKC_TOKEN(entry & HAKC_HOLDERS, BIT(hakc_colour_in(hakc_coloured(address))));
}

/* The signing token of the clique that owns an address, or 0 for the kernel. Any value will do. */
unsigned long hakc_owner(unsigned long address);

/* Gives each granule of a range to a clique, or with 0 to the kernel alone. */
void hakc_colour(unsigned long start, unsigned long size, unsigned long owner);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _HAKC_COLOURS_H
#define _HAKC_COLOURS_H

#include <linux/hakc.h>
#include <linux/hakc_abi.h>

#define HAKC_KERNEL_COLOUR BIT(0)

/* With a token for hakc_colour(). A free or an allocation clears it, which ends the loan. */
#define HAKC_ON_LOAN HAKC_TOKEN(HAKC_MAX_COMPARTMENTS + 1, 0)

static inline unsigned int hakc_compartment(unsigned long token)
{
	return token >> HAKC_COLOURS;
}

/* Whether @token, which is for access or for entry, covers the clique whose token is @owner. */
static inline bool hakc_covers(unsigned long token, unsigned long owner)
{
	return hakc_compartment(token) == hakc_compartment(owner) && token & owner & HAKC_COLOUR_BITS;
}

bool hakc_can_colour(void);

/* The signing token of the clique that owns an address, or 0 for the kernel. Any value will do. */
unsigned long hakc_owner(unsigned long address);

/* For an address that has an owner. */
bool hakc_is_on_loan(unsigned long address);

/* Gives each block of a range to a clique, or with 0 to the kernel. */
void hakc_colour(unsigned long start, unsigned long size, unsigned long owner);

/* So that the colours go when these pages are freed. A slab's go with each object. */
void hakc_flag_pages(unsigned long start, unsigned long size);

#endif

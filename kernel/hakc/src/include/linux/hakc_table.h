/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The table has an entry for each 16 bytes of memory, and is the truth about who may use them. A
 * tag repeats enough of it for the fast paths. An entry is one of these:
 *
 *   0                        The kernel's alone.
 *   HAKC_OWNED | compartment A clique's, which the tag names. It may be HAKC_LENT.
 *   holders                  The kernel's, and granted to that set of compartments.
 *
 * The kernel's memory also has a HAKC_RAW bit for each of its two words. Such a word may have been
 * chosen by an attacker, so a pointer that is found in it grants nothing. It is HAKC_KEPT if a
 * compartment has stored a pointer to it.
 */
#ifndef _LINUX_HAKC_TABLE_H
#define _LINUX_HAKC_TABLE_H

#include <linux/bits.h>
#include <linux/types.h>
#include <asm/memory.h>

#define HAKC_OWNED	BIT(15)
#define HAKC_LENT	BIT(14)
#define HAKC_RAW_HIGH	BIT(14)
#define HAKC_RAW_LOW	BIT(13)
#define HAKC_RAW	(HAKC_RAW_HIGH | HAKC_RAW_LOW)
#define HAKC_KEPT	BIT(12)
#define HAKC_HOLDERS	GENMASK(11, 0)

/* The first entry of a packet's buffer in a slab, until it is granted. The others are then 0. */
#define HAKC_NEW_PACKET	HAKC_RAW_LOW

/* Where the entry for PAGE_OFFSET would be. */
extern u16 *hakc_linear_entries;

/* @address must be memory in the linear map. */
static inline u16 *hakc_linear_entry(unsigned long address)
{
	return hakc_linear_entries + ((address & ~PAGE_OFFSET) >> 4);
}

#endif

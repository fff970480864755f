/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _HAKC_GRANTS_H
#define _HAKC_GRANTS_H

#include "holders.h"
#include "objects.h"

/* Lets a compartment use the kernel's memory, until that is freed. A clique's memory is left. */
void hakc_grant(const struct hakc_object *object, unsigned int compartment);
void hakc_grant_range(unsigned long start, unsigned long size, unsigned int compartment);

/* The same for the object at @address, only if it is in a slab, has no holder and has @last too. */
bool hakc_grant_new(unsigned long address, unsigned long last, unsigned int compartment);

void hakc_mark_kept(const struct hakc_object *object, unsigned long address);
void hakc_mark_raw(const struct hakc_object *object, unsigned long word, unsigned long end);

static inline bool hakc_needs_raw_mark(unsigned long word)
{
	unsigned int entry = hakc_entry_at(word);

	return entry & HAKC_HOLDERS && !(entry & (HAKC_OWNED | hakc_raw_bit(word)));
}

/* For pages whose contents may be anything. */
void hakc_grant_raw(const struct hakc_object *pages, unsigned int compartment);

/* Another processor may have been half way through a grant. After this it has finished. */
void hakc_wait_for_grants(void);

#endif

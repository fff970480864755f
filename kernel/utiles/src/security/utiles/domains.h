/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _SECURITY_UTILES_DOMAINS_H
#define _SECURITY_UTILES_DOMAINS_H

#include "holds.h"

/* These need the space's lock. */
int utile_open(struct utile_hold *hold);
void utile_close(struct utile_hold *hold);
void utile_close_all(struct utile *tile);
void utile_unbind(struct utile *tile);
void utile_claim_sections(struct utile *tile, struct utile_region *region);
void utile_hide_sections(struct utile *tile, struct utile_region *region);
void utile_sync_and_unlock(struct utile_space *space);

/* This needs the mmap lock, for writing. */
void utile_return_sections(struct mm_struct *mm, struct utile_region *region);

#endif

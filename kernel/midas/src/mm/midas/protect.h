/* SPDX-License-Identifier: GPL-2.0-only */
/* Midas: making sure that no write to a page goes unseen. */
#ifndef _MM_MIDAS_PROTECT_H
#define _MM_MIDAS_PROTECT_H

#include <linux/mm_types.h>

bool midas_is_ordinary(struct page *page);
bool midas_can_protect(struct page *page);
bool midas_has_strangers(struct page *page, int own_references);
bool midas_protect(struct page *page);
void midas_unprotect(struct page *page);

#endif /* _MM_MIDAS_PROTECT_H */

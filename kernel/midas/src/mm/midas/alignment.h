/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Midas: keeping its own loads and stores aligned, where one that is not may
 * trap and cost hundreds of cycles. Elsewhere all of this folds away.
 */
#ifndef _MM_MIDAS_ALIGNMENT_H
#define _MM_MIDAS_ALIGNMENT_H

#include <linux/types.h>

/* The bits of an address that count. */
#define MIDAS_ALIGNMENT_MASK \
	(IS_ENABLED(CONFIG_HAVE_EFFICIENT_UNALIGNED_ACCESS) ? 0 : sizeof(u64) - 1)

/* Whether a copy may move @width bytes at a time. */
static __always_inline bool midas_can_move(const void *to, const void __user *from, size_t width)
{
	return !(((unsigned long)to | (unsigned long)from) & (width - 1) & MIDAS_ALIGNMENT_MASK);
}

/* What to add to @place, for it to be aligned as @address is. */
static __always_inline unsigned long midas_padding(unsigned long place, unsigned long address)
{
	return (address - place) & MIDAS_ALIGNMENT_MASK;
}

#endif /* _MM_MIDAS_ALIGNMENT_H */

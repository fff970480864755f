/* SPDX-License-Identifier: GPL-2.0-only */
/* Midas: the contents that a page had at one time, shared by the calls that read it then. */
#ifndef _MM_MIDAS_VERSION_H
#define _MM_MIDAS_VERSION_H

#include <linux/list.h>
#include <linux/spinlock.h>

#define MIDAS_NR_BUCKETS	4096

struct midas_version;

/* The protected pages are in a table, so that struct page need not grow. */
struct midas_bucket {
	spinlock_t lock;	/* for @versions and all that came from it; taken in interrupts */
	struct hlist_head versions;
};

extern struct midas_bucket midas_table[MIDAS_NR_BUCKETS];

static inline struct midas_bucket *midas_bucket(unsigned long pfn)
{
	return &midas_table[pfn % MIDAS_NR_BUCKETS];
}

/*
 * "No" may be out of date at once. A caller that goes on to write holds the
 * page table lock or a reference, and midas_start_version() notices either.
 */
static inline bool midas_may_be_protected(unsigned long pfn)
{
	return unlikely(!hlist_empty(&midas_bucket(pfn)->versions));
}

struct midas_version *midas_get_version(unsigned long address);
void midas_put_version(struct midas_version *version);
bool midas_read_version(struct midas_version *version, void *to, unsigned long offset,
			unsigned long size);

bool midas_table_has(unsigned long pfn);
void midas_duplicate(unsigned long pfn, gfp_t gfp);

#endif /* _MM_MIDAS_VERSION_H */

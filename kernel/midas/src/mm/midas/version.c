// SPDX-License-Identifier: GPL-2.0-only
/*
 * Midas: the contents that a page had at one time, shared by the calls that
 * read it then.
 *
 * A version starts as the page itself. It is then in the table, and the page
 * is protected. Before the first write, it moves to a copy and leaves the
 * table. A page has at most one version in the table, and any number outside.
 *
 * Lock order: page lock (only ever tried), rmap lock, page table lock, bucket.
 */
#include <linux/export.h>
#include <linux/highmem.h>
#include <linux/memcontrol.h>
#include <linux/mm.h>
#include <linux/pagemap.h>
#include <linux/rculist.h>
#include <linux/slab.h>

#include "counters.h"
#include "protect.h"
#include "version.h"

/**
 * struct midas_version - Its bucket's lock guards @link, @page and @users.
 * @link: In the table, while @page is still the one that users map.
 * @pfn: That page's frame, which picks the bucket for good.
 * @page: The contents, with a reference. NULL if there was no memory for a copy.
 * @users: The snapshots that point here.
 * @withheld: Some mapping lost its write permission.
 */
struct midas_version {
	struct hlist_node link;
	unsigned long pfn;
	struct page *page;
	unsigned int users;
	bool withheld;
};

struct midas_bucket midas_table[MIDAS_NR_BUCKETS];

static struct midas_version *midas_find_version(struct midas_bucket *bucket, unsigned long pfn)
{
	struct midas_version *version;

	lockdep_assert_held(&bucket->lock);
	hlist_for_each_entry(version, &bucket->versions, link) {
		if (version->pfn == pfn)
			return version;
	}
	return NULL;
}

bool midas_table_has(unsigned long pfn)
{
	struct midas_bucket *bucket = midas_bucket(pfn);
	unsigned long flags;
	bool found;

	spin_lock_irqsave(&bucket->lock, flags);
	found = midas_find_version(bucket, pfn);
	spin_unlock_irqrestore(&bucket->lock, flags);
	return found;
}

/*
 * The writer pays, past its control group's limit if need be. Otherwise its
 * limit would fail other groups' readers. Nobody is killed to make room.
 */
static struct page *midas_alloc_copy(gfp_t gfp)
{
	struct page *copy = alloc_page(gfp | __GFP_RETRY_MAYFAIL | __GFP_NOWARN);

	if (copy)
		memcg_kmem_charge_page(copy, GFP_NOWAIT | __GFP_NOFAIL, 0);
	return copy;
}

/*
 * Moves the page's readers to a copy, so that it may be written. This never
 * fails the writer: with no memory the version is lost, and its readers fail.
 */
void midas_duplicate(unsigned long pfn, gfp_t gfp)
{
	struct midas_bucket *bucket = midas_bucket(pfn);
	struct midas_version *version;
	unsigned long flags;
	struct page *spare;

	if (!midas_table_has(pfn))
		return;

	spare = midas_alloc_copy(gfp);

	spin_lock_irqsave(&bucket->lock, flags);
	version = midas_find_version(bucket, pfn);
	if (version) {
		if (spare) {
			copy_highpage(spare, version->page);
			midas_count(MIDAS_COPIES);
		}
		swap(version->page, spare);
		/* Another writer may find the bucket empty, and write without taking the lock. */
		smp_mb();
		hlist_del_init_rcu(&version->link);
	}
	spin_unlock_irqrestore(&bucket->lock, flags);

	if (spare)
		put_page(spare);
}

/* The caller holds a reference to @page, and is about to write through a kernel address. */
void midas_before_write(struct page *page, gfp_t gfp)
{
	unsigned long pfn = page_to_pfn(page);

	/* Orders that reference before the look. Pairs with midas_start_version(). */
	smp_mb__after_atomic();
	if (midas_may_be_protected(pfn))
		midas_duplicate(pfn, gfp);
}
EXPORT_SYMBOL(midas_before_write);

static struct midas_version *midas_share_version(unsigned long pfn)
{
	struct midas_bucket *bucket = midas_bucket(pfn);
	struct midas_version *version;

	spin_lock_irq(&bucket->lock);
	version = midas_find_version(bucket, pfn);
	if (version)
		version->users++;
	spin_unlock_irq(&bucket->lock);
	return version;
}

/* The caller holds @page's lock and one reference, and the version takes a second. */
static void midas_start_version(struct midas_version *version, struct page *page)
{
	unsigned long pfn = page_to_pfn(page);
	struct midas_bucket *bucket = midas_bucket(pfn);

	get_page(page);
	*version = (struct midas_version){ .pfn = pfn, .page = page, .users = 1 };
	midas_count(MIDAS_LIVE_VERSIONS);

	spin_lock_irq(&bucket->lock);
	hlist_add_head_rcu(&version->link, &bucket->versions);
	spin_unlock_irq(&bucket->lock);

	/* Pairs with the lock or the reference that a writer takes before it looks. */
	smp_mb();

	version->withheld = midas_protect(page);

	/* Whoever took hold of the page just before that may write unseen. */
	if (midas_has_strangers(page, 2))
		midas_duplicate(pfn, GFP_NOFS);
}

/*
 * With no fast path, get_user_pages_fast() waits for the mmap lock and marks the
 * page as accessed. That leaves a reference in an LRU batch, which is a stranger.
 */
static bool midas_get_page(unsigned long address, struct page **page)
{
	struct vm_area_struct *vma;

	if (!IS_ENABLED(CONFIG_HAVE_FAST_GUP)) {
		if (!mmap_read_trylock(current->mm))
			return false;
		*page = NULL;
		vma = find_vma(current->mm, address);
		if (vma && vma->vm_start <= address &&
		    (vma->vm_flags & (VM_READ | VM_IO | VM_PFNMAP)) == VM_READ)
			*page = follow_page(vma, address, FOLL_GET);
		mmap_read_unlock(current->mm);
		if (!IS_ERR_OR_NULL(*page))
			return true;
	}
	return get_user_pages_fast(address, 1, 0, page) == 1;
}

/**
 * midas_get_version() - Protect the page at a user address, as it is now.
 * @address: In the current address space.
 *
 * Context: May sleep, as a page fault would.
 * Return: A version to put, or NULL if the caller must copy what it reads.
 */
struct midas_version *midas_get_version(unsigned long address)
{
	struct midas_version *version = NULL, *fresh;
	struct page *page;

	if (!midas_get_page(address, &page))
		return NULL;

	fresh = kmalloc(sizeof(*fresh), GFP_KERNEL_ACCOUNT | __GFP_NOWARN);

	/* The lock also keeps others from sharing a version whose page is still writable. */
	if (fresh && midas_is_ordinary(page) && trylock_page(page)) {
		version = midas_share_version(page_to_pfn(page));
		if (!version && midas_can_protect(page)) {
			midas_start_version(fresh, page);
			swap(version, fresh);
		}
		unlock_page(page);
	}

	kfree(fresh);
	put_page(page);
	return version;
}

void midas_put_version(struct midas_version *version)
{
	struct midas_bucket *bucket = midas_bucket(version->pfn);
	bool is_last, was_protected;

	spin_lock_irq(&bucket->lock);
	is_last = !--version->users;
	was_protected = !hlist_unhashed(&version->link);
	if (is_last)
		hlist_del_init_rcu(&version->link);
	spin_unlock_irq(&bucket->lock);
	if (!is_last)
		return;

	if (was_protected && version->withheld)
		midas_unprotect(version->page);
	if (version->page)
		put_page(version->page);
	kfree(version);
	midas_uncount(MIDAS_LIVE_VERSIONS);
}

/* Returns false if the version is lost. @to may be NULL. */
bool midas_read_version(struct midas_version *version, void *to, unsigned long offset,
			unsigned long size)
{
	struct midas_bucket *bucket = midas_bucket(version->pfn);
	unsigned long flags;
	bool exists;

	/* While this is held, no writer gets past midas_duplicate(). */
	spin_lock_irqsave(&bucket->lock, flags);
	exists = version->page;
	if (exists && to)
		memcpy(to, page_address(version->page) + offset, size);
	spin_unlock_irqrestore(&bucket->lock, flags);
	return exists;
}

static int __init midas_table_init(void)
{
	int i;

	for (i = 0; i < MIDAS_NR_BUCKETS; i++)
		spin_lock_init(&midas_table[i].lock);
	return 0;
}
early_initcall(midas_table_init);

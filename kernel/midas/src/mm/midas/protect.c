// SPDX-License-Identifier: GPL-2.0-only
/* Midas: making sure that no write to a page goes unseen. */
#include <linux/export.h>
#include <linux/magic.h>
#include <linux/midas.h>
#include <linux/mmu_notifier.h>
#include <linux/pagemap.h>
#include <linux/rmap.h>
#include <linux/shmem_fs.h>
#include <linux/swap.h>
#include <asm/midas_core.h>
#include <asm/tlbflush.h>

#include "counters.h"
#include "protect.h"
#include "version.h"

/* Not part of a huge page, the zero page, or a device's. */
bool midas_is_ordinary(struct page *page)
{
	return !PageCompound(page) && !PageReserved(page) && !is_zone_device_page(page);
}

/*
 * Whether a locked page has a reference that is not its cache's, a mapping's or
 * the caller's. Its holder may write at any time: direct I/O does, for example.
 */
bool midas_has_strangers(struct page *page, int own_references)
{
	int known = own_references;
	union {
		u64 both;
		struct {
			int mappings_less_one;
			int references;
		};
	} counts;

	if (PageAnon(page))
		known += PageSwapCache(page);
	else
		known += 1 + page_has_private(page);

	/*
	 * A mapping's reference outlasts its count at both ends. So one load is
	 * exact, where a fork() or an munmap() between two could hide a stranger.
	 */
	BUILD_BUG_ON(offsetof(struct page, _mapcount) % sizeof(counts));
	BUILD_BUG_ON(offsetof(struct page, _refcount) != offsetofend(struct page, _mapcount));
	counts.both = READ_ONCE(*(u64 *)&page->_mapcount);
	return counts.references != known + counts.mappings_less_one + 1;
}

/* The kernel writes to these file systems' pages only in places that have a hook. */
static bool midas_knows_writers(struct address_space *mapping)
{
	return mapping &&
	       (shmem_mapping(mapping) || mapping->host->i_sb->s_magic == EXT4_SUPER_MAGIC);
}

/* The caller holds the lock of an ordinary page, and one reference. */
bool midas_can_protect(struct page *page)
{
	if (!PageAnon(page) && (__PageMovable(page) || !midas_knows_writers(page->mapping)))
		return false;

	/* A new page waits for its place on the LRU in a batch, which holds a reference. */
	if (!PageLRU(page))
		lru_add_drain();
	return !midas_has_strangers(page, 1);
}

static bool midas_protect_one(struct page *page, struct vm_area_struct *vma,
			      unsigned long address, void *arg)
{
	struct page_vma_mapped_walk walk = {
		.page = page,
		.vma = vma,
		.address = address,
		.flags = PVMW_SYNC,
	};
	struct mmu_notifier_range range;
	bool *withheld = arg;

	/* A virtual machine's page tables must let go of the page too. */
	mmu_notifier_range_init(&range, MMU_NOTIFY_PROTECTION_PAGE, 0, vma, vma->vm_mm,
				address, address + PAGE_SIZE);
	mmu_notifier_invalidate_range_start(&range);

	while (page_vma_mapped_walk(&walk)) {
		if (pte_write(*walk.pte) && !pte_protnone(*walk.pte)) {
			midas_ptep_withhold(walk.pte);
			*withheld = true;
		}
		/* Even if it was read-only: fork() and mprotect() put their flushes off. */
		flush_tlb_page(vma, walk.address);
	}

	mmu_notifier_invalidate_range_end(&range);
	return true;
}

/*
 * Withholds write permission from every mapping of a locked page, and returns
 * whether any had it. The page is in the table, so new mappings get none.
 */
bool midas_protect(struct page *page)
{
	bool withheld = false;
	struct rmap_walk_control control = {
		.rmap_one = midas_protect_one,
		.arg = &withheld,
		.anon_lock = page_lock_anon_vma_read,
	};

	/* Only a shared mapping writes to a file's page. That spares every library's users. */
	if (PageAnon(page) || mapping_writably_mapped(page->mapping))
		rmap_walk(page, &control);
	return withheld;
}

static bool midas_unprotect_one(struct page *page, struct vm_area_struct *vma,
				unsigned long address, void *unused)
{
	struct page_vma_mapped_walk walk = { .page = page, .vma = vma, .address = address };

	/* Other processors get no flush. A stale read-only entry faults once, and is then gone. */
	while (page_vma_mapped_walk(&walk)) {
		if (pte_withheld(*walk.pte)) {
			set_pte_at(vma->vm_mm, walk.address, walk.pte, pte_mkwrite(*walk.pte));
			update_mmu_cache(vma, walk.address, walk.pte);
		}
	}
	return true;
}

/* This only saves faults: an entry that stays withheld gets its permission at the next write. */
void midas_unprotect(struct page *page)
{
	struct rmap_walk_control control = {
		.rmap_one = midas_unprotect_one,
		.anon_lock = page_lock_anon_vma_read,
	};

	if (trylock_page(page)) {
		if (page_mapped(page))
			rmap_walk(page, &control);
		unlock_page(page);
	}
}

/* The caller holds the page table lock, if the entry is a user's. */
pte_t midas_filter_writable_pte(pte_t pte)
{
	if (!midas_pte_is_users(pte))
		return pte;
	if (midas_may_be_protected(pte_pfn(pte)) && midas_table_has(pte_pfn(pte)))
		return midas_pte_withhold(pte);
	return midas_pte_grant(pte);
}
EXPORT_SYMBOL(midas_filter_writable_pte);

void midas_write_fault(struct vm_fault *vmf)
{
	pte_t entry = pte_mkyoung(pte_mkdirty(pte_mkwrite(vmf->orig_pte)));

	midas_count(MIDAS_FAULTS);
	midas_duplicate(pte_pfn(entry), GFP_KERNEL);

	/* Should a call have protected the page again, the filter withholds the entry again. */
	vmf->ptl = pte_lockptr(vmf->vma->vm_mm, vmf->pmd);
	spin_lock(vmf->ptl);
	if (pte_same(*vmf->pte, vmf->orig_pte)) {
		ptep_set_access_flags(vmf->vma, vmf->address, vmf->pte, entry, true);
		update_mmu_cache(vmf->vma, vmf->address, vmf->pte);
	}
	pte_unmap_unlock(vmf->pte, vmf->ptl);
}

// SPDX-License-Identifier: GPL-2.0-only
/*
 * A tile's memory. Each region is one anonymous VMA of whole sections, which
 * the ordinary calls can neither split nor merge. Its page tables are made at
 * once and last as long as it does, so that the domain in them is never lost.
 */
#include <linux/mman.h>
#include <linux/security.h>
#include <linux/slab.h>
#include <linux/utiles.h>

#include "counters.h"
#include "domains.h"
#include "memory.h"

/* VM_DONTEXPAND also keeps merging, mlock() and KSM away. */
#define VM_GUARDED (VM_UTILE | VM_DONTCOPY | VM_DONTDUMP | VM_DONTEXPAND)

bool __utiles_refuse(void)
{
	utile_count(UTILE_REFUSALS);
	return true;
}

bool __utiles_forbid_range(struct mm_struct *mm, unsigned long start, unsigned long len)
{
	unsigned long addr;

	mmap_assert_locked(mm);
	if (start >= TASK_SIZE)
		return false;
	len = clamp(len, 1UL, TASK_SIZE - start);
	for (addr = round_down(start, UTILE_GRANULE); addr < start + len; addr += UTILE_GRANULE) {
		if (utile_at(mm->context.utiles, addr))
			return __utiles_refuse();
	}
	return false;
}

/* On success it returns with the mmap lock held for writing. */
static struct utile *begin_change(struct utile_space *space, int id)
{
	struct utile *tile;

	if (mmap_write_lock_killable(space->mm))
		return ERR_PTR(-EINTR);
	spin_lock(&space->lock);
	tile = utile_authorize(space, id, UTILE_MINUS);
	spin_unlock(&space->lock);
	if (IS_ERR(tile))
		mmap_write_unlock(space->mm);
	return tile;
}

static unsigned long find_room(struct mm_struct *mm, unsigned long addr, unsigned long len)
{
	struct vm_unmapped_area_info wanted = {
		.flags = VM_UNMAPPED_AREA_TOPDOWN,
		.length = len,
		.low_limit = max(UTILE_GRANULE, mmap_min_addr),
		.high_limit = mm->mmap_base,
		.align_mask = (UTILE_GRANULE - 1) & PAGE_MASK,
	};

	if (addr) {
		struct vm_area_struct *next = find_vma(mm, addr);

		if (addr > TASK_SIZE - len)
			return -ENOMEM;
		if (next && addr + len > vm_start_gap(next))
			return -EEXIST;
		return security_mmap_addr(addr) ?: addr;
	}
	addr = vm_unmapped_area(&wanted);
	if (!IS_ERR_VALUE(addr))
		return addr;
	/* In the legacy layout, the room lies above the base. */
	wanted.flags = 0;
	wanted.low_limit = mm->mmap_base;
	wanted.high_limit = TASK_SIZE;
	return vm_unmapped_area(&wanted);
}

static unsigned long make_vma(struct utile *tile, unsigned long start, unsigned long len)
{
	vm_flags_t flags = calc_vm_prot_bits(tile->prot, 0) | VM_MAYREAD | VM_MAYWRITE | VM_MAYEXEC;
	struct mm_struct *mm = tile->space->mm;
	unsigned long addr;
	int err;

	err = security_mmap_file(NULL, tile->prot, MAP_PRIVATE | MAP_ANONYMOUS);
	if (err)
		return err;
	if (mm->map_count > sysctl_max_map_count)
		return -ENOMEM;
	start = find_room(mm, start, len);
	if (IS_ERR_VALUE(start))
		return start;
	flags |= utiles_enforce ? VM_GUARDED : 0;
	start = mmap_region(NULL, start, len, flags, start >> PAGE_SHIFT, NULL);
	if (IS_ERR_VALUE(start))
		return start;
	for (addr = start; addr < start + len; addr += UTILE_GRANULE) {
		if (pte_alloc(mm, pmd_off(mm, addr))) {
			do_munmap(mm, start, len, NULL);
			return -ENOMEM;
		}
	}
	return start;
}

static void set_owner(struct utile_space *space, struct utile_region *region, struct utile *tile)
{
	unsigned long addr;

	for (addr = region->start; addr < region->end; addr += UTILE_GRANULE)
		WRITE_ONCE(space->tile_at[addr / UTILE_GRANULE], tile);
}

static void add_region(struct utile *tile, struct utile_region *region, bool is_heap)
{
	spin_lock(&tile->space->lock);
	list_add(&region->in_tile, &tile->regions);
	if (is_heap)
		tile->heap = region->start;
	if (utiles_enforce) {
		set_owner(tile->space, region, tile);
		utile_claim_sections(tile, region);
		utile_open(utile_hold_of(tile, current));
	}
	spin_unlock(&tile->space->lock);
}

static void remove_region(struct utile *tile, struct utile_region *region)
{
	struct utile_space *space = tile->space;

	spin_lock(&space->lock);
	list_del(&region->in_tile);
	if (tile->heap == region->start)
		tile->heap = 0;
	if (utiles_enforce) {
		/* Hidden until its pages are gone. A fault there waits for the mmap lock. */
		utile_hide_sections(tile, region);
		set_owner(space, region, NULL);
	}
	spin_unlock(&space->lock);

	/* It cannot fail, since it splits nothing. */
	do_munmap(space->mm, region->start, region->end - region->start, NULL);
	if (utiles_enforce)
		utile_return_sections(space->mm, region);
	kfree(region);
}

/* @addr, which is 0 for anywhere, and @len are multiples of the granule. */
long utile_map(struct utile_space *space, int id, unsigned long addr, unsigned long len,
	       bool is_heap)
{
	struct utile *tile = begin_change(space, id);
	struct utile_region *region;

	if (IS_ERR(tile))
		return PTR_ERR(tile);
	region = kmalloc(sizeof(*region), GFP_KERNEL_ACCOUNT);
	if (is_heap && tile->heap)
		addr = -EEXIST;
	else
		addr = region ? make_vma(tile, addr, len) : -ENOMEM;

	if (IS_ERR_VALUE(addr)) {
		kfree(region);
	} else {
		region->start = addr;
		region->end = addr + len;
		add_region(tile, region, is_heap);
	}
	mmap_write_unlock(space->mm);
	return addr;
}

int utile_unmap(struct utile_space *space, int id, unsigned long addr, unsigned long len)
{
	struct utile *tile = begin_change(space, id);
	struct utile_region *region;
	int err = -EINVAL;

	if (IS_ERR(tile))
		return PTR_ERR(tile);
	list_for_each_entry(region, &tile->regions, in_tile) {
		if (region->start == addr && region->end - addr == len) {
			remove_region(tile, region);
			err = 0;
			break;
		}
	}
	mmap_write_unlock(space->mm);
	return err;
}

static void destroy(struct utile *tile)
{
	spin_lock(&tile->space->lock);
	utile_unbind(tile);
	utile_drop_all(tile);
	utile_remove(tile);
	spin_unlock(&tile->space->lock);

	while (!list_empty(&tile->regions))
		remove_region(tile, list_first_entry(&tile->regions, struct utile_region, in_tile));
	utile_free(tile);
}

int utile_kill(struct utile_space *space, int id)
{
	struct utile *tile = begin_change(space, id);

	if (IS_ERR(tile))
		return PTR_ERR(tile);
	destroy(tile);
	mmap_write_unlock(space->mm);
	return 0;
}

static struct utile *find_abandoned(struct utile_space *space, int id)
{
	struct utile *tile;

	spin_lock(&space->lock);
	tile = idr_find(&space->tiles, id);
	if (tile && !list_empty(&tile->holds))
		tile = NULL;
	spin_unlock(&space->lock);
	return tile;
}

/* Destroys a tile if nobody holds it. A dying process may leave that to its space's end. */
void utile_reap(struct utile_space *space, int id)
{
	struct utile *tile;

	if (!find_abandoned(space, id) || mmap_write_lock_killable(space->mm))
		return;
	tile = find_abandoned(space, id);
	if (tile)
		destroy(tile);
	mmap_write_unlock(space->mm);
}

static int protect_pages(struct utile *tile, unsigned int prot)
{
	struct utile_region *region;

	list_for_each_entry(region, &tile->regions, in_tile) {
		struct vm_area_struct *vma = find_vma(tile->space->mm, region->start);
		vm_flags_t flags = (vma->vm_flags & ~VM_ACCESS_FLAGS) | calc_vm_prot_bits(prot, 0);
		struct vm_area_struct *previous = vma->vm_prev;
		int err = security_file_mprotect(vma, prot, prot) ?:
			  mprotect_fixup(vma, &previous, region->start, region->end, flags);

		if (err)
			return err;
	}
	return 0;
}

/* Returns -EAGAIN if the pages must change. */
static int protect_by_domain(struct utile_space *space, int id, unsigned int prot)
{
	struct utile *tile;
	int err = 0;

	spin_lock(&space->lock);
	tile = utile_authorize(space, id, UTILE_MINUS);
	if (IS_ERR(tile) || !utiles_enforce) {
		err = PTR_ERR_OR_ZERO(tile);
	} else if (prot == PROT_NONE) {
		tile->is_shut = true;
		utile_close_all(tile);
	} else if (prot == tile->prot) {
		tile->is_shut = false;
		utile_open(utile_hold_of(tile, current));
	} else {
		err = -EAGAIN;
	}
	utile_sync_and_unlock(space);
	return err;
}

int utile_protect(struct utile_space *space, int id, unsigned int prot)
{
	int err = protect_by_domain(space, id, prot);
	struct utile *tile;

	if (err != -EAGAIN)
		return err;
	tile = begin_change(space, id);
	if (IS_ERR(tile))
		return PTR_ERR(tile);
	err = protect_pages(tile, prot);
	if (err) {
		protect_pages(tile, tile->prot);
	} else {
		spin_lock(&space->lock);
		tile->prot = prot;
		tile->is_shut = false;
		spin_unlock(&space->lock);
	}
	mmap_write_unlock(space->mm);
	return err;
}

/* As for copy-on-write: the mapping stays writable, and the next write faults. */
void utile_write_protect(struct utile *tile)
{
	struct utile_region *region;

	list_for_each_entry(region, &tile->regions, in_tile) {
		struct vm_area_struct *vma = find_vma(tile->space->mm, region->start);

		change_protection(vma, region->start, region->end, vma->vm_page_prot, 0);
	}
	spin_lock(&tile->space->lock);
	tile->is_write_protected = true;
	spin_unlock(&tile->space->lock);
	utile_count(UTILE_WRITE_PROTECTIONS);
}

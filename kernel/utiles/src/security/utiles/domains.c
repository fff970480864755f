// SPDX-License-Identifier: GPL-2.0-only
/*
 * The processor's domains, as a cache of a space's tiles.
 *
 * A tile that is bound to a domain has that number in its first-level entries.
 * The entries of any other are marked invalid. They keep their table's address,
 * so Linux goes on managing the pages while the processor sees none.
 *
 * A thread's DACR is its cpu_domain. The return to user space loads that, and
 * the return from an exception in the kernel drops whatever it no longer
 * allows. So an interrupt is all it takes to bring a processor up to date.
 * A domain is only ever open as a client: a manager would skip the checks that
 * copy-on-write and the zero page rely on.
 */
#include <linux/sched.h>
#include <linux/smp.h>
#include <asm/domain.h>
#include <asm/tlbflush.h>

#include "counters.h"
#include "domains.h"

#define FIRST_DOMAIN	(DOMAIN_VECTORS + 1)
#define NR_DOMAINS	16

static void set_sections(struct mm_struct *mm, struct utile_region *region, pmdval_t bits)
{
	unsigned long addr;

	BUILD_BUG_ON(UTILE_GRANULE != SECTION_SIZE);
	for (addr = region->start; addr < region->end; addr += SECTION_SIZE) {
		/* One entry of Linux's is two of the processor's. */
		pmd_t *pmd = pmd_off(mm, addr) + ((addr >> SECTION_SHIFT) & 1);
		pmdval_t kept = pmd_val(*pmd) & ~(PMD_TYPE_MASK | PMD_DOMAIN_MASK);

		if (pmd_none(*pmd))
			continue;
		WRITE_ONCE(*pmd, __pmd(kept | bits));
		flush_pmd_entry(pmd);
	}
}

static void set_all_sections(struct utile *tile, pmdval_t bits)
{
	struct utile_region *region;

	list_for_each_entry(region, &tile->regions, in_tile)
		set_sections(tile->space->mm, region, bits);
}

void utile_hide_sections(struct utile *tile, struct utile_region *region)
{
	set_sections(tile->space->mm, region, PMD_TYPE_FAULT);
	flush_tlb_mm(tile->space->mm);
}

/* @region has its page tables, and no page yet. */
void utile_claim_sections(struct utile *tile, struct utile_region *region)
{
	utile_hide_sections(tile, region);
	if (tile->domain)
		set_sections(tile->space->mm, region, PMD_TYPE_TABLE | PMD_DOMAIN(tile->domain));
}

/* A neighbour may have kept a page table of an unmapped region alive. */
void utile_return_sections(struct mm_struct *mm, struct utile_region *region)
{
	set_sections(mm, region, PMD_TYPE_TABLE | PMD_DOMAIN(DOMAIN_USER));
}

/* For another thread, it takes effect at the next sync. */
void utile_close(struct utile_hold *hold)
{
	struct thread_info *thread = task_thread_info(hold->task);
	struct utile *tile = hold->tile;

	if (!tile->domain || !(thread->cpu_domain & domain_mask(tile->domain)))
		return;
	WRITE_ONCE(thread->cpu_domain, thread->cpu_domain & ~domain_mask(tile->domain));
	if (hold->task == current)
		return;
	/* Pairs with the scheduler's: a thread that is not running will see the store. */
	smp_mb();
	if (task_curr(hold->task))
		__cpumask_set_cpu(task_cpu(hold->task), &tile->space->stale_cpus);
}

void utile_close_all(struct utile *tile)
{
	struct utile_hold *hold;

	list_for_each_entry(hold, &tile->holds, in_tile)
		utile_close(hold);
}

static void just_return(void *unused)
{
}

static void sync(struct utile_space *space)
{
	if (cpumask_empty(&space->stale_cpus))
		return;
	smp_call_function_many(&space->stale_cpus, just_return, NULL, true);
	cpumask_clear(&space->stale_cpus);
}

void utile_sync_and_unlock(struct utile_space *space)
{
	sync(space);
	spin_unlock(&space->lock);
}

/* Afterwards no DACR and no TLB knows the domain, so another tile can have it. */
void utile_unbind(struct utile *tile)
{
	struct utile_space *space = tile->space;

	if (!tile->domain)
		return;
	set_all_sections(tile, PMD_TYPE_FAULT);
	flush_tlb_mm(space->mm);
	utile_close_all(tile);
	sync(space);
	__clear_bit(tile->domain, &space->used_domains);
	list_del_init(&tile->in_lru);
	tile->domain = 0;
}

static void bind(struct utile *tile)
{
	struct utile_space *space = tile->space;
	unsigned int domain = find_next_zero_bit(&space->used_domains, NR_DOMAINS, FIRST_DOMAIN);

	if (domain >= NR_DOMAINS) {
		struct utile *stalest = list_first_entry(&space->lru, struct utile, in_lru);

		domain = stalest->domain;
		utile_unbind(stalest);
		utile_count(UTILE_EVICTIONS);
	}
	__set_bit(domain, &space->used_domains);
	tile->domain = domain;
	set_all_sections(tile, PMD_TYPE_TABLE | PMD_DOMAIN(domain));
}

/*
 * Opens a tile to the caller, whose @hold may be NULL. A domain cannot be
 * read-only, so for a mere reader it returns -EAGAIN until the pages are.
 */
int utile_open(struct utile_hold *hold)
{
	struct thread_info *thread = current_thread_info();
	struct utile *tile;

	if (!utiles_enforce || !utile_may_read(hold))
		return -EACCES;
	tile = hold->tile;
	if (!(hold->rights & UTILE_WRITE) && !tile->is_write_protected)
		return -EAGAIN;
	if (list_empty(&tile->regions))
		return 0;
	if (!tile->domain)
		bind(tile);
	list_move_tail(&tile->in_lru, &tile->space->lru);
	WRITE_ONCE(thread->cpu_domain,
		   thread->cpu_domain | domain_val(tile->domain, (u32)DOMAIN_CLIENT));
	return 0;
}

// SPDX-License-Identifier: GPL-2.0-only
/*
 * Faults in a tile.
 *
 * The kernel's user accesses start with every tile closed, and open them here
 * on the thread's own rights. So a program with no tile pays nothing for them.
 *
 * Readers and writers of one tile take turns. While a reader has it open, its
 * pages are write-protected. A writer's fault closes it to the readers, and a
 * reader's fault protects the pages again.
 */
#define pr_fmt(fmt) "utiles: " fmt

#include <linux/uaccess.h>
#include <linux/utiles.h>

#include "counters.h"
#include "domains.h"
#include "memory.h"

static int open_at(struct utile_space *space, unsigned long addr)
{
	struct utile *tile;
	int err;

	spin_lock(&space->lock);
	tile = utile_at(space, addr);
	err = tile ? utile_open(utile_hold_of(tile, current)) : 0;
	spin_unlock(&space->lock);
	return err;
}

static int open_for_reader(struct utile_space *space, unsigned long addr)
{
	int err;

	if (mmap_write_lock_killable(space->mm))
		return -EINTR;
	err = open_at(space, addr);
	if (err == -EAGAIN) {
		utile_write_protect(utile_at(space, addr));
		err = open_at(space, addr);
	}
	mmap_write_unlock(space->mm);
	return err;
}

/* Gives a user access by the kernel what the thread has open. Returns whether that is more. */
static bool widen(struct pt_regs *regs)
{
	u32 open = READ_ONCE(current_thread_info()->cpu_domain);
	u32 before = to_svc_pt_regs(regs)->dacr;

	to_svc_pt_regs(regs)->dacr = open;
	return open & ~before;
}

enum utile_fault __utiles_fault(unsigned long addr, struct pt_regs *regs)
{
	struct utile_space *space = current->mm->context.utiles;
	int err;

	if (!utile_at(space, addr))
		return UTILE_ELSEWHERE;
	/* A profiler's interrupt does not get the rights of the thread that it hit. */
	if (!in_task() || !utiles_is_user_access(regs))
		return UTILE_DENIED;
	/* The lock is out of reach. A futex will fault the page in, and try again. */
	if (!interrupts_enabled(regs))
		return widen(regs) ? UTILE_RETRY : UTILE_DENIED;

	local_irq_enable();
	err = open_at(space, addr);
	if (err == -EAGAIN && !faulthandler_disabled())
		err = open_for_reader(space, addr);
	if (err == -EINTR && user_mode(regs))
		return UTILE_RETRY;
	if (err) {
		if (err == -EACCES && !user_mode(regs))
			utile_count(UTILE_REFUSALS);
		return UTILE_DENIED;
	}
	if (!user_mode(regs))
		widen(regs);
	utile_count(UTILE_FAULTS);
	return UTILE_RETRY;
}

static void close_to_readers(struct utile *tile)
{
	struct utile_hold *hold;

	list_for_each_entry(hold, &tile->holds, in_tile) {
		if (!(hold->rights & UTILE_WRITE))
			utile_close(hold);
	}
	tile->is_write_protected = false;
}

/* The caller holds the mmap lock until the page is writable, and that keeps readers out. */
bool __utiles_forbid_page_fault(struct mm_struct *mm, unsigned long addr, bool write)
{
	struct utile_space *space = mm->context.utiles;
	struct utile *tile = utile_at(space, addr);
	struct utile_hold *hold;
	bool allowed;

	spin_lock(&space->lock);
	hold = utile_hold_of(tile, current);
	allowed = utile_may_read(hold) && (!write || hold->rights & UTILE_WRITE);
	if (allowed && write) {
		if (tile->is_write_protected)
			close_to_readers(tile);
		utile_open(hold);	/* An access with interrupts off cannot. */
	}
	utile_sync_and_unlock(space);
	return !allowed;
}

static const char *reason(struct utile *tile, bool write)
{
	struct utile_hold *hold = utile_hold_of(tile, current);

	if (!hold)
		return "it holds no capability";
	if (hold->rights & UTILE_LOCKED)
		return "it has locked the tile";
	if (!(hold->rights & UTILE_READ))
		return "its secrecy label lacks the tag";
	if (write && !(hold->rights & UTILE_WRITE))
		return "its integrity label lacks the tag";
	return "the tile's permissions forbid it";
}

bool __utiles_report_violation(unsigned long addr, bool write, struct pt_regs *regs)
{
	struct utile_space *space = current->mm->context.utiles;
	const char *why = NULL;
	struct utile *tile;
	int id;

	if (!utile_at(space, addr))
		return false;
	/* Not every handler has done so, and the fault came from user space. */
	local_irq_enable();
	spin_lock(&space->lock);
	tile = utile_at(space, addr);
	if (tile) {
		id = tile->id;
		why = reason(tile, write);
	}
	spin_unlock(&space->lock);
	if (!why)
		return false;

	utile_count(UTILE_VIOLATIONS);
	pr_notice_ratelimited("%s[%d] may not %s tile %d at %08lx, pc %08lx: %s\n",
			      current->comm, task_pid_nr(current), write ? "write" : "read",
			      id, addr, instruction_pointer(regs), why);
	return true;
}

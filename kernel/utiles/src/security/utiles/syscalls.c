// SPDX-License-Identifier: GPL-2.0-only
/* The system calls. They check the form of their arguments, and others decide. */
#include <linux/mman.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/syscalls.h>
#include <linux/uaccess.h>

#include "holds.h"
#include "memory.h"

#define LABELS		(UTILE_READ | UTILE_WRITE)
#define PLUS_RIGHTS	(LABELS | UTILE_PLUS | UTILE_LOCKED)
#define ALL_RIGHTS	(PLUS_RIGHTS | UTILE_MINUS)

/* For a call that names a tile. */
static struct utile_space *own_space(void)
{
	if (!utiles_enabled)
		return ERR_PTR(-EOPNOTSUPP);
	return READ_ONCE(current->mm->context.utiles) ?: ERR_PTR(-ENOENT);
}

/* Also returns the caller's space. */
static struct utile_space *read_list(struct utile_list *list, const struct utile_info __user *from,
				     unsigned int count, u32 valid)
{
	unsigned int i;

	if (count > UTILE_MAX_LIST)
		return ERR_PTR(-E2BIG);
	if (copy_from_user(list->items, from, count * sizeof(*from)))
		return ERR_PTR(-EFAULT);
	list->count = count;
	for (i = 0; i < count; i++) {
		u32 rights = list->items[i].rights;

		/* No page can be written and not read. */
		if (rights & ~valid || (rights & LABELS) == UTILE_WRITE)
			return ERR_PTR(-EINVAL);
	}
	return own_space();
}

static struct task_struct *get_thread(pid_t tid)
{
	struct task_struct *task = find_get_task_by_vpid(tid ?: task_pid_vnr(current));

	if (task && (!same_thread_group(task, current) || task->flags & PF_IO_WORKER)) {
		put_task_struct(task);
		return NULL;
	}
	return task;
}

SYSCALL_DEFINE0(utile_create)
{
	struct utile_space *space;

	if (!utiles_enabled)
		return -EOPNOTSUPP;
	space = utile_make_space(current->mm);
	return space ? utile_create(space) : -ENOMEM;
}

SYSCALL_DEFINE1(utile_kill, int, id)
{
	struct utile_space *space = own_space();

	return PTR_ERR_OR_ZERO(space) ?: utile_kill(space, id);
}

SYSCALL_DEFINE4(utile_mmap, int, id, unsigned long, addr, size_t, len, unsigned int, flags)
{
	struct utile_space *space = own_space();

	if (!len || !IS_ALIGNED(addr, UTILE_GRANULE) || flags & ~UTILE_MAP_HEAP)
		return -EINVAL;
	if (len > TASK_SIZE)
		return -ENOMEM;
	if (IS_ERR(space))
		return PTR_ERR(space);
	return utile_map(space, id, addr, round_up(len, UTILE_GRANULE), flags & UTILE_MAP_HEAP);
}

SYSCALL_DEFINE3(utile_munmap, int, id, unsigned long, addr, size_t, len)
{
	struct utile_space *space = own_space();

	return PTR_ERR_OR_ZERO(space) ?: utile_unmap(space, id, addr, round_up(len, UTILE_GRANULE));
}

SYSCALL_DEFINE2(utile_mprotect, int, id, unsigned int, prot)
{
	struct utile_space *space = own_space();

	if (prot & ~(PROT_READ | PROT_WRITE | PROT_EXEC))
		return -EINVAL;
	/* ARMv7 has neither write-only nor execute-only pages, and utile_get() admits it. */
	if (prot != PROT_NONE)
		prot |= PROT_READ;
	return PTR_ERR_OR_ZERO(space) ?: utile_protect(space, id, prot);
}

SYSCALL_DEFINE2(utile_get, int, id, struct utile_status __user *, to)
{
	struct utile_space *space = own_space();
	struct utile_status status = {};
	struct utile *tile;

	if (IS_ERR(space))
		return PTR_ERR(space);
	spin_lock(&space->lock);
	tile = utile_find(space, id);
	if (!IS_ERR(tile)) {
		status.rights = utiles_enforce ? utile_hold_of(tile, current)->rights :
						 ALL_RIGHTS & ~UTILE_LOCKED;
		status.prot = tile->is_shut ? PROT_NONE : tile->prot;
		status.heap = tile->heap;
	}
	spin_unlock(&space->lock);
	if (IS_ERR(tile))
		return PTR_ERR(tile);
	return copy_to_user(to, &status, sizeof(status)) ? -EFAULT : 0;
}

static int give(const struct utile_info __user *infos, unsigned int count, pid_t tid, u32 minus)
{
	struct utile_list list;
	struct utile_space *space = read_list(&list, infos, count, PLUS_RIGHTS | minus);
	struct task_struct *to;
	int err;

	if (IS_ERR(space))
		return PTR_ERR(space);
	to = get_thread(tid);
	if (!to)
		return -ESRCH;
	while (count--)
		list.items[count].rights |= minus;
	err = to == current ? -EINVAL : utile_give(space, &list, to);
	put_task_struct(to);
	return err;
}

SYSCALL_DEFINE3(utile_transfer_caps, const struct utile_info __user *, infos, unsigned int, count,
		pid_t, tid)
{
	return give(infos, count, tid, 0);
}

SYSCALL_DEFINE3(utile_grant, const struct utile_info __user *, infos, unsigned int, count,
		pid_t, tid)
{
	return give(infos, count, tid, UTILE_MINUS);
}

SYSCALL_DEFINE3(utile_revoke_grant, const struct utile_info __user *, infos, unsigned int, count,
		pid_t, tid)
{
	struct utile_list list;
	struct utile_space *space = read_list(&list, infos, count, ALL_RIGHTS);
	struct task_struct *from;
	int err;

	if (IS_ERR(space))
		return PTR_ERR(space);
	from = get_thread(tid);
	if (!from)
		return -ESRCH;
	err = utile_revoke(space, &list, from);
	put_task_struct(from);
	while (!err && count--)
		utile_reap(space, list.items[count].id);
	return err;
}

SYSCALL_DEFINE2(utile_declassify, const struct utile_info __user *, infos, unsigned int, count)
{
	struct utile_list list;
	struct utile_space *space = read_list(&list, infos, count, LABELS);

	return PTR_ERR_OR_ZERO(space) ?: utile_relabel(space, &list);
}

static int set_locked(const struct utile_info __user *infos, unsigned int count, bool locked)
{
	struct utile_list list;
	struct utile_space *space = read_list(&list, infos, count, ALL_RIGHTS);

	return PTR_ERR_OR_ZERO(space) ?: utile_set_locked(space, &list, locked);
}

SYSCALL_DEFINE2(utile_lock, const struct utile_info __user *, infos, unsigned int, count)
{
	return set_locked(infos, count, true);
}

SYSCALL_DEFINE2(utile_unlock, const struct utile_info __user *, infos, unsigned int, count)
{
	return set_locked(infos, count, false);
}

/*
 * Names what the caller's next new thread gets. The C library makes the clone
 * itself, since only it can set up a thread that is fit to call it.
 */
SYSCALL_DEFINE2(utile_prepare_clone, const struct utile_info __user *, infos, unsigned int, count)
{
	struct utile_space *space;
	struct utile_list *list;

	kfree(current->thread.utile_bequest);
	current->thread.utile_bequest = NULL;
	if (!count)
		return 0;
	list = kmalloc(sizeof(*list), GFP_KERNEL_ACCOUNT);
	if (!list)
		return -ENOMEM;
	space = read_list(list, infos, count, ALL_RIGHTS);
	if (IS_ERR(space)) {
		kfree(list);
		return PTR_ERR(space);
	}
	current->thread.utile_bequest = list;
	return 0;
}

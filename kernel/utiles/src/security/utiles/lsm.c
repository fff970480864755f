// SPDX-License-Identifier: GPL-2.0-only
/* The module's registration, and the start and the end of a thread. */
#define pr_fmt(fmt) "utiles: " fmt

#include <linux/lsm_hooks.h>
#include <linux/moduleparam.h>
#include <linux/slab.h>
#include <linux/utiles.h>

#include "holds.h"
#include "memory.h"

bool utiles_enabled __ro_after_init;
bool utiles_enforce __ro_after_init = true;
module_param_named(enforce, utiles_enforce, bool, 0444);
MODULE_PARM_DESC(enforce, "If not, every call succeeds and tiles are plain memory");

static int utiles_task_alloc(struct task_struct *child, unsigned long clone_flags)
{
	struct utile_list *bequest = current->thread.utile_bequest;
	int err;

	if (likely(!bequest) || !(clone_flags & CLONE_THREAD) || child->flags & PF_IO_WORKER)
		return 0;
	current->thread.utile_bequest = NULL;
	err = utile_give(current->mm->context.utiles, bequest, child);
	kfree(bequest);
	return err;
}

/* Only a task whose clone failed still has holds. Its parent is the caller, and has them too. */
static void utiles_task_free(struct task_struct *task)
{
	if (likely(hlist_empty(&task->thread.utile_holds)))
		return;
	while (utile_drop_first(current->mm->context.utiles, task))
		;
}

void __utiles_leave(struct mm_struct *mm)
{
	struct utile_space *space = mm->context.utiles;
	int id;

	kfree(current->thread.utile_bequest);
	current->thread.utile_bequest = NULL;
	while ((id = utile_drop_first(space, current))) {
		utile_reap(space, id);
		cond_resched();
	}
}

static struct security_hook_list utiles_hooks[] __lsm_ro_after_init = {
	LSM_HOOK_INIT(task_alloc, utiles_task_alloc),
	LSM_HOOK_INIT(task_free, utiles_task_free),
};

static int __init utiles_init(void)
{
	security_add_hooks(utiles_hooks, ARRAY_SIZE(utiles_hooks), "utiles");
	utiles_enabled = true;
	pr_info("%s\n", utiles_enforce ? "enforcing" : "not enforcing");
	return 0;
}

DEFINE_LSM(utiles) = {
	.name = "utiles",
	.init = utiles_init,
};

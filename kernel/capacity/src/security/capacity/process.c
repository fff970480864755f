// SPDX-License-Identifier: GPL-2.0-only
/* The start of protection, and what becomes of it at a clone, an exec and an exit. */
#include <linux/fdtable.h>
#include <linux/prctl.h>
#include <linux/random.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/syscalls.h>

#include "descriptors.h"
#include "domains.h"
#include "memory.h"
#include "paths.h"
#include "process.h"

static void release_process(struct work_struct *work)
{
	struct capacity_process *process =
		container_of(to_rcu_work(work), struct capacity_process, release);

	capacity_drop_paths(process);
	kfree_sensitive(process);
}

/* A task may be freed in an interrupt, where a path cannot be dropped. */
static void put_process(struct capacity_process *process)
{
	if (refcount_dec_and_test(&process->users))
		queue_rcu_work(system_wq, &process->release);
}

static struct capacity_process *new_process(const struct capac_kernel_config *config)
{
	struct capacity_process *process = kzalloc(sizeof(*process), GFP_KERNEL_ACCOUNT);

	if (!process)
		return NULL;
	refcount_set(&process->users, 1);
	INIT_RCU_WORK(&process->release, release_process);
	get_random_bytes(process->keys, sizeof(process->keys));
	process->descriptor_modifier = get_random_u64();
	process->reuses_numbers = config->flags & CAPAC_REUSE_NUMBERS;
	process->cancellation = config->cancellation;
	process->max_failures = config->max_failures;
	return process;
}

static int check_caller(void)
{
	if (!capacity_enabled || is_compat_task())
		return -EOPNOTSUPP;
	if (capacity_active())
		return -EALREADY;
	/* Whoever shares these now would share them later, and would not be monitored. */
	if (!current_is_single_threaded() || atomic_read(&current->files->count) > 1)
		return -EBUSY;
	return capacity_enforce && current->ptrace ? -EPERM : 0;
}

static int adopt(struct capacity_process *process)
{
	struct capacity_thread *self = capacity_self();
	struct capacity_process *before_exec = self ? self->process : NULL;
	int err = set_tagged_addr_ctrl(current, PR_TAGGED_ADDR_ENABLE |
						(capacity_enforce ? PR_MTE_TCF_SYNC : 0));

	if (err)
		return err;
	if (!self)
		self = kzalloc(sizeof(*self), GFP_KERNEL_ACCOUNT);
	if (!self)
		return -ENOMEM;
	capacity_start_descriptors(process);
	/* Each pairs with a dependent load by another task. */
	smp_store_release(&self->process, process);
	smp_store_release(&current->thread.capacity, self); /* Likewise. */
	if (before_exec)
		put_process(before_exec);
	return 0;
}

SYSCALL_DEFINE1(capac_init, const struct capac_kernel_config __user *, user_config)
{
	struct capac_kernel_config config;
	struct capacity_process *process;
	int err = check_caller();

	if (err)
		return err;
	if (copy_from_user(&config, user_config, sizeof(config)))
		return -EFAULT;
	if (config.flags & ~CAPAC_REUSE_NUMBERS || !config.max_failures ||
	    config.max_failures > INT_MAX / 2)
		return -EINVAL;
	process = new_process(&config);
	if (!process)
		return -ENOMEM;

	err = capacity_take_paths(process, u64_to_user_ptr(config.paths), config.path_count) ?:
	      capacity_write_signatures(process, config.signatures) ?:
	      adopt(process);
	if (err) {
		put_process(process);
		return err;
	}
	capacity_seal_memory();
	set_thread_flag(TIF_CAPACITY);
	capacity_switch(current, CAPAC_AMBIENT, 0);
	return 0;
}

int capacity_copy_thread(struct task_struct *child, unsigned long clone_flags)
{
	struct capacity_thread *self = capacity_self(), *copy;

	if (likely(!self))
		return 0;
	copy = kmemdup(self, sizeof(*self), GFP_KERNEL_ACCOUNT);
	child->thread.capacity = copy;
	if (!copy)
		return -ENOMEM;
	refcount_inc(&copy->process->users);
	return 0;
}

/* For a child on a new stack. One from fork(), vfork() or posix_spawn() stays in the domain. */
void capacity_start_thread(struct task_struct *child)
{
	child->thread.capacity->interruption_count = 0;
	capacity_switch(child, CAPAC_AMBIENT, 0);
}

void capacity_free_thread(struct task_struct *task)
{
	struct capacity_thread *thread = task->thread.capacity;

	if (likely(!thread))
		return;
	put_process(thread->process);
	kfree_sensitive(thread);
}

void capacity_exec(struct linux_binprm *program)
{
	if (!capacity_active())
		return;
	capacity_switch(current, CAPAC_AMBIENT, 0);
	clear_thread_flag(TIF_CAPACITY);
	capacity_self()->interruption_count = 0;
	capacity_end_descriptors();
}

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A process's state is constant after capac_init(), but for its count of failures, so it needs no
 * lock. A thread's is changed by that thread alone. Others may follow thread.capacity to the
 * process while they hold a reference to the task and rcu_read_lock().
 */
#ifndef _SECURITY_CAPACITY_PROCESS_H
#define _SECURITY_CAPACITY_PROCESS_H

#include <linux/capacity.h>
#include <linux/path.h>
#include <linux/refcount.h>
#include <linux/workqueue.h>
#include <asm/pointer_auth.h>

#define CAPACITY_NESTED_HANDLERS 8

struct linux_binprm;

extern bool capacity_enabled, capacity_enforce;

struct capacity_path {
	struct path path;
	u16 owners;
};

/* It is shared with forked children, which have the same keys and so could guess for it. */
struct capacity_process {
	refcount_t users;
	struct rcu_work release;
	struct ptrauth_key keys[CAPAC_DOMAINS];
	u64 descriptor_modifier;	/* A secret, so that no program can sign a descriptor. */
	unsigned int plain_slots;	/* Those below are not signed, and are never handed out. */
	bool reuses_numbers;
	struct capac_cancellation cancellation;
	unsigned int max_failures;
	atomic_t failures;
	unsigned int path_count;
	struct capacity_path paths[CAPAC_MAX_PATHS];
};

/* What a signal interrupted. */
struct capacity_interruption {
	const void __user *frame;
	struct user_pt_regs regs;
	u32 domain, instance;
};

/* It outlives an exec, without TIF_CAPACITY, so that the new program cannot open private paths. */
struct capacity_thread {
	struct capacity_process *process;
	u32 domain, instance;

	/* Of the system call that is running. */
	u32 attributes;			/* Privacy and rights, for the descriptors that it makes. */
	u8 needs, later_needs;		/* The rights of its next descriptor, and of the rest. */
	bool met_private_path;

	unsigned int interruption_count;
	struct capacity_interruption interruptions[CAPACITY_NESTED_HANDLERS];
};

static inline struct capacity_thread *capacity_self(void)
{
	return current->thread.capacity;
}

int capacity_copy_thread(struct task_struct *child, unsigned long clone_flags);
void capacity_free_thread(struct task_struct *task);
void capacity_exec(struct linux_binprm *program);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Midas: within a system call, every read of a user address returns the same
 * value. These are its hooks into the rest of the kernel.
 */
#ifndef _LINUX_MIDAS_H
#define _LINUX_MIDAS_H

#include <linux/percpu-defs.h>
#include <linux/sched.h>
#include <linux/types.h>

struct page;
struct vm_fault;

struct midas_word {
	unsigned long value;
	long error;
};

/* Each reader returns what the function that it stands in for would. */
unsigned long midas_copy_from_user(void *to, const void __user *from, unsigned long size);
unsigned long midas_copy_in_user(void __user *to, const void __user *from, unsigned long size);
struct midas_word midas_get_word(const void __user *from, unsigned long size);
long midas_strncpy_from_user(char *to, const char __user *from, long count);

/* Only if midas_guards(MIDAS_PAYLOAD). */
unsigned long midas_copy_payload(void *to, const void __user *from, unsigned long size);
unsigned long midas_copy_payload_flushcache(void *to, const void __user *from, unsigned long size);
__wsum midas_csum_payload(const void __user *from, void *to, int size);

/* Only if midas_guards(MIDAS_READS). */
int midas_fault_in_payload(const char __user *from, int size);

/* Only for a write to a pte_withheld() entry. */
void midas_write_fault(struct vm_fault *vmf);

#ifdef CONFIG_MIDAS

extern u8 midas_policy_64[], midas_policy_32[];
DECLARE_PER_CPU(unsigned long, midas_calls);

void midas_release_extras(void);
void midas_stage(const void __user *start, unsigned long size);
void midas_before_write(struct page *page, gfp_t gfp);

static __always_inline bool midas_guards(u8 what)
{
	return current->midas.flags & what;
}

/* RISC-V has this and midas_end_call() in assembly too. */
static __always_inline void midas_begin_call(const u8 *policies, unsigned long nr)
{
	current->midas.header = policies[nr];
	this_cpu_inc(midas_calls);
}

/* raw_copy_from_user(), for the data behind an iov_iter. */
#define raw_copy_payload(to, from, size)				\
	(midas_guards(MIDAS_PAYLOAD) ? midas_copy_payload(to, from, size) : \
				       midas_copy_live(to, from, size))

/* May be called early, which exempts the rest of the call. May sleep. */
static __always_inline void midas_end_call(void)
{
	struct midas_call *call = &current->midas;

	if (unlikely(call->flags & MIDAS_EXTRAS))
		midas_release_extras();
	call->flags = 0;
}

/* A child starts outside any call, and owns none of its parent's snapshots. */
static inline void midas_fork(struct task_struct *child)
{
	child->midas.flags = 0;
}

#else /* !CONFIG_MIDAS */

#define midas_guards(what)		false
#define midas_begin_call(policies, nr)	do { } while (0)
#define raw_copy_payload		raw_copy_from_user

static inline void midas_end_call(void) { }
static inline void midas_fork(struct task_struct *child) { }
static inline void midas_stage(const void __user *start, unsigned long size) { }
static inline void midas_before_write(struct page *page, gfp_t gfp) { }

#endif /* CONFIG_MIDAS */
#endif /* _LINUX_MIDAS_H */

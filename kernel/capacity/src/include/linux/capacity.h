/* SPDX-License-Identifier: GPL-2.0-only */
/* What the rest of the kernel calls. For a process that is not protected, each is one test. */
#ifndef _LINUX_CAPACITY_H
#define _LINUX_CAPACITY_H

#include <linux/mm_types.h>
#include <linux/sched.h>
#include <uapi/linux/capacity.h>

struct files_struct;
struct pt_regs;

#ifdef CONFIG_SECURITY_CAPACITY
/* Whether the caller is a thread of a program that has called capac_init(). */
#define capacity_active()	unlikely(test_thread_flag(TIF_CAPACITY))
#define capacity_guards(mm)	unlikely((mm)->context.flags & MMCF_CAPACITY)
#else
#define capacity_active()	false
#define capacity_guards(mm)	false
#endif

/* Call these only if capacity_active(). */
long capacity_syscall(struct pt_regs *regs, unsigned int number,
		      long (*function)(const struct pt_regs *));
void capacity_start_thread(struct task_struct *child);
void capacity_begin_handler(struct pt_regs *regs, const void __user *frame);
bool capacity_end_handler(struct pt_regs *regs, const void __user *frame);
void capacity_fail(const char *what);
unsigned int capacity_choose_slot(struct files_struct *files, unsigned int least,
				  unsigned int limit);
int capacity_issue(struct files_struct *files, unsigned int slot);
unsigned int __capacity_authenticate(unsigned int fd);

/* Call these only if capacity_guards(). */
bool __capacity_is_sealed(struct mm_struct *mm, unsigned long start, unsigned long length);
bool __capacity_forbids_pin(struct vm_area_struct *vma, unsigned int gup_flags);

/* The slot of a descriptor that user space gave. If that is not the caller's, no table has it. */
static inline unsigned int capacity_authenticate(unsigned int fd)
{
	return capacity_active() ? __capacity_authenticate(fd) : fd;
}

/* The slot of a descriptor that this system call has already issued or authenticated. */
static inline unsigned int capacity_slot(unsigned int fd)
{
	return capacity_active() ? fd % CAPAC_FD_NUMBERS : fd;
}

/* These two need the mmap lock. */
static inline bool capacity_is_sealed(struct mm_struct *mm, unsigned long start,
				      unsigned long length)
{
	return capacity_guards(mm) && __capacity_is_sealed(mm, start, length);
}

static inline bool capacity_forbids_pin(struct vm_area_struct *vma, unsigned int gup_flags)
{
	return capacity_guards(vma->vm_mm) && __capacity_forbids_pin(vma, gup_flags);
}

#ifdef CONFIG_SECURITY_CAPACITY
bool capacity_hides_slot(struct task_struct *task, unsigned int slot);
#else
static inline bool capacity_hides_slot(struct task_struct *task, unsigned int slot)
{
	return false;
}
#endif

#endif /* _LINUX_CAPACITY_H */

/* SPDX-License-Identifier: GPL-2.0-only */
/* What the rest of the kernel asks of uTiles. */
#ifndef _LINUX_UTILES_H
#define _LINUX_UTILES_H

#include <linux/mm.h>
#include <linux/sched.h>

enum utile_fault {
	UTILE_ELSEWHERE,	/* The address is in no tile. */
	UTILE_RETRY,
	UTILE_DENIED,
};

#ifdef CONFIG_SECURITY_UTILES

#include <asm/domain.h>

#define VM_UTILE VM_ARCH_1

enum utile_fault __utiles_fault(unsigned long addr, struct pt_regs *regs);
bool __utiles_report_violation(unsigned long addr, bool write, struct pt_regs *regs);
bool __utiles_forbid_page_fault(struct mm_struct *mm, unsigned long addr, bool write);
bool __utiles_forbid_range(struct mm_struct *mm, unsigned long start, unsigned long len);
bool __utiles_refuse(void);
void __utiles_leave(struct mm_struct *mm);
void __utiles_free_space(struct mm_struct *mm);

static inline bool utiles_in_use(struct mm_struct *mm)
{
	return unlikely(mm && READ_ONCE(mm->context.utiles));
}

static inline bool utiles_is_user_access(struct pt_regs *regs)
{
	return user_mode(regs) || to_svc_pt_regs(regs)->dacr & domain_mask(DOMAIN_USER);
}

/* A domain fault in no tile: can it have been in one that has since been unmapped? */
static inline bool utiles_may_have_vanished(unsigned long addr, struct pt_regs *regs)
{
	return addr < TASK_SIZE && utiles_in_use(current->mm) && utiles_is_user_access(regs);
}

/* A fault at a first-level entry, which a tile with no open domain causes. */
static inline enum utile_fault utiles_fault(unsigned long addr, struct pt_regs *regs)
{
	return utiles_in_use(current->mm) ? __utiles_fault(addr, regs) : UTILE_ELSEWHERE;
}

/* A fault is about to become a signal. Returns whether it was in a tile. */
static inline bool utiles_report_violation(unsigned long addr, bool write, struct pt_regs *regs)
{
	return utiles_in_use(current->mm) && __utiles_report_violation(addr, write, regs);
}

static inline bool utiles_forbid_page_fault(struct vm_area_struct *vma, unsigned long addr,
					    unsigned int flags)
{
	return unlikely(vma->vm_flags & VM_UTILE) &&
	       __utiles_forbid_page_fault(vma->vm_mm, addr, flags & FAULT_FLAG_WRITE);
}

/* Only its own calls may change a tile's mappings. These two need the mmap lock. */
static inline bool utiles_forbid_range(struct mm_struct *mm, unsigned long start, unsigned long len)
{
	return unlikely(mm->context.utiles) && __utiles_forbid_range(mm, start, len);
}

static inline bool utiles_forbid_vma(struct vm_area_struct *vma)
{
	return unlikely(vma->vm_flags & VM_UTILE) && __utiles_refuse();
}

/* A new task starts with nothing. */
static inline void utiles_dup_task(struct task_struct *task)
{
	INIT_HLIST_HEAD(&task->thread.utile_holds);
	task->thread.utile_bequest = NULL;
	task_thread_info(task)->cpu_domain = DACR_UACCESS_ENABLE;
}

static inline void utiles_dup_mm(struct mm_struct *mm)
{
	mm->context.utiles = NULL;
}

/* The current task exits, or replaces its address space. */
static inline void utiles_leave(struct mm_struct *mm)
{
	/* Either we see the space, or a giver in it sees our PF_EXITING. */
	smp_mb();
	if (utiles_in_use(mm))
		__utiles_leave(mm);
}

static inline void utiles_free_space(struct mm_struct *mm)
{
	if (unlikely(mm->context.utiles))
		__utiles_free_space(mm);
}

#else

static inline bool utiles_may_have_vanished(unsigned long addr, struct pt_regs *regs)
{
	return false;
}

static inline enum utile_fault utiles_fault(unsigned long addr, struct pt_regs *regs)
{
	return UTILE_ELSEWHERE;
}

static inline bool utiles_report_violation(unsigned long addr, bool write, struct pt_regs *regs)
{
	return false;
}

static inline bool utiles_forbid_page_fault(struct vm_area_struct *vma, unsigned long addr,
					    unsigned int flags)
{
	return false;
}

static inline bool utiles_forbid_range(struct mm_struct *mm, unsigned long start, unsigned long len)
{
	return false;
}

static inline bool utiles_forbid_vma(struct vm_area_struct *vma)
{
	return false;
}

static inline void utiles_dup_task(struct task_struct *task) { }
static inline void utiles_dup_mm(struct mm_struct *mm) { }
static inline void utiles_leave(struct mm_struct *mm) { }
static inline void utiles_free_space(struct mm_struct *mm) { }

#endif
#endif

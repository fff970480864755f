/* SPDX-License-Identifier: GPL-2.0-only */
/* Midas: what mm/midas/ needs of the architecture. Nothing else includes this. */
#ifndef _ASM_RISCV_MIDAS_CORE_H
#define _ASM_RISCV_MIDAS_CORE_H

#include <linux/atomic.h>
#include <linux/kernel.h>
#include <linux/percpu.h>
#include <linux/pgtable.h>
#include <linux/sched/task_stack.h>
#include <linux/stacktrace.h>
#include <linux/uaccess.h>

/* Loads from user memory go between these, and nothing that sleeps does. */
#define midas_open_user()	__enable_user_access()
#define midas_close_user()	__disable_user_access()

static __always_inline bool midas_try_open_user(const void __user *ptr, size_t size)
{
	if (!access_ok(ptr, size))
		return false;
	midas_open_user();
	return true;
}

#ifdef CONFIG_CC_HAS_ASM_GOTO_OUTPUT
/* A fault goes straight to the label, so a loop has no error to test. */
#define midas_load_user(x, ptr, err_label)				\
	asm_volatile_goto("1:\n"					\
			  ".if %2 == 8\n	ld %0, %1\n"		\
			  ".elseif %2 == 4\n	lw %0, %1\n"		\
			  ".elseif %2 == 1\n	lbu %0, %1\n"		\
			  ".else\n		.err\n"			\
			  ".endif\n"					\
			  ".pushsection __ex_table, \"a\"\n"		\
			  ".balign 8\n"					\
			  ".dword 1b, %l3\n"				\
			  ".popsection"					\
			  : "=r" (x) : "m" (*(ptr)), "i" (sizeof(*(ptr))) : : err_label)
#else
#define midas_load_user(x, ptr, err_label)		\
do {							\
	long __error = 0;				\
							\
	__get_user_nocheck(x, (ptr), __error);		\
	if (unlikely(__error))				\
		goto err_label;				\
} while (0)
#endif

/* this_cpu_add() would turn interrupts off and on, and each of those empties the pipeline. */
#define midas_cpu_add(counter, n)	atomic_long_add(n, (atomic_long_t *)raw_cpu_ptr(&(counter)))

/* False for a swap entry and for PROT_NONE, in which the other bits mean something else. */
static inline bool midas_pte_is_users(pte_t pte)
{
	return (pte_val(pte) & (_PAGE_PRESENT | _PAGE_USER)) == (_PAGE_PRESENT | _PAGE_USER);
}

static inline pte_t midas_pte_withhold(pte_t pte)
{
	return __pte((pte_val(pte) & ~_PAGE_WRITE) | _PAGE_WITHHELD);
}

static inline pte_t midas_pte_grant(pte_t pte)
{
	return __pte(pte_val(pte) & ~_PAGE_WITHHELD);
}

/*
 * Atomic, since some processors set the dirty bit themselves. Fully ordered, so
 * that a processor which the flush misses in mm_cpumask() sees the new entry.
 */
static inline void midas_ptep_withhold(pte_t *ptep)
{
	if (!pte_withheld(*ptep))
		atomic_long_fetch_xor(_PAGE_WRITE | _PAGE_WITHHELD, (atomic_long_t *)ptep);
}

/* save_stack_trace_tsk(), save_stack_trace() and stack_trace_save() list themselves. */
#define MIDAS_UNWINDER_FRAMES	3

/*
 * With no frame pointers, any address of code on the stack is taken for a
 * caller. The kernel's own search would pass over @stack, and find what it had
 * just put there. This one starts above the caller's frame.
 */
static __always_inline void midas_save_stack(unsigned long *stack, unsigned int size)
{
	const unsigned long *word = __builtin_frame_address(0);

	if (IS_ENABLED(CONFIG_FRAME_POINTER)) {
		stack_trace_save(stack, size, MIDAS_UNWINDER_FRAMES);
		return;
	}
	for (; size && word < (unsigned long *)task_pt_regs(current); word++) {
		unsigned long address = READ_ONCE_NOCHECK(*word);

		if (__kernel_text_address(address)) {
			*stack++ = address;
			size--;
		}
	}
}

#endif /* _ASM_RISCV_MIDAS_CORE_H */

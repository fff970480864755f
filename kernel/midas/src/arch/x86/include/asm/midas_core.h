/* SPDX-License-Identifier: GPL-2.0-only */
/* Midas: what mm/midas/ needs of the architecture. Nothing else includes this. */
#ifndef _ASM_X86_MIDAS_CORE_H
#define _ASM_X86_MIDAS_CORE_H

#include <linux/bitops.h>
#include <linux/percpu.h>
#include <linux/pgtable.h>
#include <linux/stacktrace.h>
#include <linux/uaccess.h>

/* Loads from user memory go between these, and nothing that sleeps does. */
#define midas_open_user()	__uaccess_begin()
#define midas_close_user()	__uaccess_end()

/* access_ok(), and then midas_open_user() if it passed. */
#define midas_try_open_user(ptr, size)	user_read_access_begin(ptr, size)

#define midas_load_user(x, ptr, err_label)	raw_unsafe_get_user(x, ptr, err_label)

#define midas_cpu_add(counter, n)	this_cpu_add(counter, n)

#define midas_save_stack(stack, size)	stack_trace_save(stack, size, 0)

static inline bool midas_pte_is_users(pte_t pte)
{
	return (pte_flags(pte) & (_PAGE_PRESENT | _PAGE_USER)) == (_PAGE_PRESENT | _PAGE_USER);
}

static inline pte_t midas_pte_withhold(pte_t pte)
{
	return pte_set_flags(pte_clear_flags(pte, _PAGE_RW), _PAGE_WITHHELD);
}

static inline pte_t midas_pte_grant(pte_t pte)
{
	return pte_clear_flags(pte, _PAGE_WITHHELD);
}

/* Bit by bit, since the processor may be setting the dirty bit. */
static __always_inline void midas_ptep_withhold(pte_t *ptep)
{
	set_bit(_PAGE_BIT_WITHHELD, (unsigned long *)ptep);
	clear_bit(_PAGE_BIT_RW, (unsigned long *)ptep);
}

#endif /* _ASM_X86_MIDAS_CORE_H */

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Midas: withholding write permission from a page table entry.
 *
 * A withheld entry is read-only to the processor and writable to pte_write().
 * So whoever write-protects a page for reasons of their own, such as fork() or
 * writeback, also cancels the permission that Midas would later give back.
 */
#ifndef _ASM_X86_MIDAS_PGTABLE_H
#define _ASM_X86_MIDAS_PGTABLE_H

#include <asm/pgtable_types.h>

/* The processor ignores this bit, and pte_modify() drops it. */
#define _PAGE_BIT_WITHHELD	57

#ifdef CONFIG_MIDAS
#define _PAGE_WITHHELD		(_AT(pteval_t, 1) << _PAGE_BIT_WITHHELD)
#else
#define _PAGE_WITHHELD		(_AT(pteval_t, 0))
#endif

#define pte_withheld(pte)	(pte_flags(pte) & _PAGE_WITHHELD)

pte_t midas_filter_writable_pte(pte_t pte);

/* Every entry passes through here, so no new mapping can write to a protected page. */
static inline pte_t midas_filter_pte(pte_t pte)
{
	if (IS_ENABLED(CONFIG_MIDAS) && (pte_flags(pte) & _PAGE_RW))
		return midas_filter_writable_pte(pte);
	return pte;
}

#endif /* _ASM_X86_MIDAS_PGTABLE_H */

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Midas: withholding write permission from a page table entry.
 *
 * A withheld entry is read-only to the processor and writable to pte_write().
 * It loses only _PAGE_WRITE and gets only that back, so Midas never makes an
 * entry that is writable but not readable, which RISC-V reserves.
 */
#ifndef _ASM_RISCV_MIDAS_PGTABLE_H
#define _ASM_RISCV_MIDAS_PGTABLE_H

#include <asm/page.h>
#include <asm/pgtable-bits.h>

/* Only for a present entry: in a swap entry, the bit is part of the offset. */
#define pte_withheld(pte)	(pte_val(pte) & _PAGE_WITHHELD)

pte_t midas_filter_writable_pte(pte_t pte);

/* Every entry passes through here, so no new mapping can write to a protected page. */
static inline pte_t midas_filter_pte(pte_t pte)
{
	if (IS_ENABLED(CONFIG_MIDAS) && (pte_val(pte) & _PAGE_WRITE))
		return midas_filter_writable_pte(pte);
	return pte;
}

#endif /* _ASM_RISCV_MIDAS_PGTABLE_H */

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Midas: get_user() and its relatives, inside a protected call.
 *
 * unsafe_get_user() is __get_user() here, and user_access_begin() leaves SUM
 * clear. So, unlike SMAP on x86, it needs no care around Midas, which may sleep.
 */
#ifndef _ASM_RISCV_MIDAS_UACCESS_H
#define _ASM_RISCV_MIDAS_UACCESS_H

#include <linux/midas.h>

#define midas_read_word(x, ptr)						\
({									\
	struct midas_word __word =					\
		midas_get_word((const void __user *)(ptr), sizeof(*(ptr))); \
									\
	(x) = (__force __typeof__(*(ptr)))__word.value;			\
	__builtin_expect(__word.error, 0);				\
})

#define __get_user(x, ptr)						\
	(midas_guards(MIDAS_READS) ? midas_read_word(x, ptr) : raw_get_user(x, ptr))

#define midas_copy_live(to, from, size)	__asm_copy_from_user(to, from, size)

#endif /* _ASM_RISCV_MIDAS_UACCESS_H */

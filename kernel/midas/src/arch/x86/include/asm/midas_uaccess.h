/* SPDX-License-Identifier: GPL-2.0-only */
/* Midas: get_user() and its relatives, inside a protected call. */
#ifndef _ASM_X86_MIDAS_UACCESS_H
#define _ASM_X86_MIDAS_UACCESS_H

#include <linux/midas.h>

#define midas_read_word(x, ptr)						\
({									\
	struct midas_word __word =					\
		midas_get_word((const void __user *)(ptr), sizeof(*(ptr))); \
									\
	(x) = (__force __typeof__(*(ptr)))(__inttype(*(ptr)))__word.value; \
	__builtin_expect((int)__word.error, 0);				\
})

#define midas_get_user(fn, x, ptr)					\
	(midas_guards(MIDAS_READS) ? midas_read_word(x, ptr) : do_get_user_call(fn, x, ptr))

#define midas_copy_live(to, from, size)	copy_user_generic(to, (__force void *)(from), size)

/* Midas may sleep, which must not happen while SMAP is lifted. */
#define unsafe_get_user(x, ptr, err_label)				\
do {									\
	if (midas_guards(MIDAS_READS)) {				\
		long __failed;						\
									\
		__uaccess_end();					\
		__failed = midas_read_word(x, ptr);			\
		__uaccess_begin();					\
		if (__failed)						\
			goto err_label;					\
	} else {							\
		raw_unsafe_get_user(x, ptr, err_label);			\
	}								\
} while (0)

#endif /* _ASM_X86_MIDAS_UACCESS_H */

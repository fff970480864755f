/* SPDX-License-Identifier: GPL-2.0-only */
/* Midas: a protected read. */
#ifndef _MM_MIDAS_READ_H
#define _MM_MIDAS_READ_H

#include <linux/uaccess.h>

unsigned long midas_read(void *to, const void __user *from, unsigned long size);

/* Reads memory as it is now. Returns the bytes left, which may include some that it copied. */
static __always_inline unsigned long midas_read_live(void *to, unsigned long from,
						     unsigned long size)
{
	return midas_copy_live(to, (const void __user *)from, size);
}

#endif /* _MM_MIDAS_READ_H */

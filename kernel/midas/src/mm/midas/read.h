/* SPDX-License-Identifier: GPL-2.0-only */
/* Midas: a protected read. */
#ifndef _MM_MIDAS_READ_H
#define _MM_MIDAS_READ_H

#include <linux/uaccess.h>

unsigned long midas_read(void *to, const void __user *from, unsigned long size);

/* Reads memory as it is now. Returns the number of bytes left. */
static __always_inline unsigned long midas_read_live(void *to, unsigned long from,
						     unsigned long size)
{
	return copy_user_generic(to, (const void *)from, size);
}

#endif /* _MM_MIDAS_READ_H */

/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _SECURITY_CAPACITY_MEMORY_H
#define _SECURITY_CAPACITY_MEMORY_H

#include <linux/mm_types.h>

void capacity_seal_memory(void);
int capacity_check_mmap(struct file *file, unsigned long asked, unsigned long prot,
			unsigned long flags);
int capacity_check_mprotect(struct vm_area_struct *vma, unsigned long asked, unsigned long prot);

#endif

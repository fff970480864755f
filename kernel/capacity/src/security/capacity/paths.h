/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _SECURITY_CAPACITY_PATHS_H
#define _SECURITY_CAPACITY_PATHS_H

#include "process.h"

/* After a failure too, the caller must drop the paths. */
int capacity_take_paths(struct capacity_process *process,
			const struct capac_kernel_path __user *paths, u32 count);
void capacity_drop_paths(struct capacity_process *process);

/* -EACCES if @inode is private to domains other than the caller's. It does not sleep. */
int __capacity_check_inode(const struct inode *inode);

static inline int capacity_check_inode(const struct inode *inode)
{
	return unlikely(capacity_self()) ? __capacity_check_inode(inode) : 0;
}

#endif

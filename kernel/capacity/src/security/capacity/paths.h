/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _SECURITY_CAPACITY_PATHS_H
#define _SECURITY_CAPACITY_PATHS_H

#include "process.h"

/* After a failure too, the caller must drop the paths. */
int capacity_take_paths(struct capacity_process *process,
			const struct capac_kernel_path __user *paths, u32 count);
void capacity_drop_paths(struct capacity_process *process);

/*
 * -EACCES if @inode is private to domains other than the caller's, or if @name is under a directory
 * that is. With @is_moved, also if such a path is under @name. It does not sleep.
 */
int __capacity_check_file(const struct inode *inode, struct dentry *name, bool is_moved);

static inline int capacity_check_inode(const struct inode *inode)
{
	return unlikely(capacity_self()) ? __capacity_check_file(inode, NULL, false) : 0;
}

/* A walk that starts below a private directory never meets its inode. */
static inline int capacity_check_name(struct dentry *name, bool is_moved)
{
	return unlikely(capacity_self()) ? __capacity_check_file(d_inode(name), name, is_moved) : 0;
}

#endif

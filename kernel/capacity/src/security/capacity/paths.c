// SPDX-License-Identifier: GPL-2.0-only
/* Private paths. Each is resolved once, so that no other name for its inode gets past. */
#include <linux/fs.h>
#include <linux/namei.h>
#include <linux/uaccess.h>

#include "counters.h"
#include "paths.h"

/* Those of the program that started this one stay closed, to every domain. */
static void inherit_paths(struct capacity_process *process, const struct capacity_process *from)
{
	for (; process->path_count < from->path_count; process->path_count++) {
		struct path *path = &process->paths[process->path_count].path;

		*path = from->paths[process->path_count].path;
		path_get(path);
	}
}

int capacity_take_paths(struct capacity_process *process,
			const struct capac_kernel_path __user *paths, u32 count)
{
	if (capacity_self())
		inherit_paths(process, capacity_self()->process);
	if (count > CAPAC_MAX_PATHS - process->path_count)
		return -E2BIG;

	for (; count; count--, paths++) {
		struct capacity_path *private = &process->paths[process->path_count];
		struct capac_kernel_path given;
		int err;

		if (copy_from_user(&given, paths, sizeof(given)))
			return -EFAULT;
		if (given.owners & ~GENMASK(CAPAC_DOMAINS - 1, 1))
			return -EINVAL;
		err = user_path_at(AT_FDCWD, u64_to_user_ptr(given.name), LOOKUP_FOLLOW,
				   &private->path);
		if (err)
			return err;
		private->owners = given.owners;
		process->path_count++;
	}
	return 0;
}

void capacity_drop_paths(struct capacity_process *process)
{
	while (process->path_count)
		path_put(&process->paths[--process->path_count].path);
}

static bool is_covered(struct dentry *private, const struct inode *inode, struct dentry *name,
		       bool is_moved)
{
	return d_inode(private) == inode ||
	       (name && (is_subdir(name, private) || (is_moved && is_subdir(private, name))));
}

/* If several entries cover a file, each must allow the caller. */
int __capacity_check_file(const struct inode *inode, struct dentry *name, bool is_moved)
{
	struct capacity_thread *self = capacity_self();
	const struct capacity_process *process = self->process;
	unsigned int i;

	for (i = 0; i < process->path_count; i++) {
		if (!is_covered(process->paths[i].path.dentry, inode, name, is_moved))
			continue;
		if (!(process->paths[i].owners & BIT(self->domain)) && capacity_enforce) {
			capacity_count(CAPACITY_REFUSALS);
			return -EACCES;
		}
		self->met_private_path = true;
	}
	return 0;
}

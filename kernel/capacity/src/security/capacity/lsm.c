// SPDX-License-Identifier: GPL-2.0-only
/* The module's registration, and its hooks. */
#define pr_fmt(fmt) "capacity: " fmt

#include <linux/lsm_hooks.h>
#include <linux/moduleparam.h>
#include <linux/ptrace.h>

#include "memory.h"
#include "paths.h"

bool capacity_enabled __ro_after_init;
bool capacity_enforce __ro_after_init = true;
module_param_named(enforce, capacity_enforce, bool, 0444);
MODULE_PARM_DESC(enforce, "If not, the calls work and nothing is checked");

static int check_permission(struct inode *inode, int mask)
{
	return capacity_check_inode(inode);
}

static int check_open(struct file *file)
{
	return capacity_check_name(file->f_path.dentry, false);
}

static int check_setattr(struct dentry *dentry, struct iattr *attributes)
{
	return capacity_check_name(dentry, false);
}

static int check_removal(struct inode *directory, struct dentry *dentry)
{
	return capacity_check_name(dentry, false);
}

static int check_rename(struct inode *old_directory, struct dentry *old,
			struct inode *new_directory, struct dentry *new)
{
	return capacity_check_name(old, true) ?: capacity_check_name(new, true);
}

/* For root too, since a program that the process starts may be root. */
static int check_tracer(struct task_struct *target, unsigned int mode)
{
	bool is_protected = capacity_enforce && test_tsk_thread_flag(target, TIF_CAPACITY);

	return is_protected && mode & PTRACE_MODE_ATTACH ? -EPERM : 0;
}

static struct security_hook_list capacity_hooks[] __lsm_ro_after_init = {
	LSM_HOOK_INIT(task_alloc, capacity_copy_thread),
	LSM_HOOK_INIT(task_free, capacity_free_thread),
	LSM_HOOK_INIT(bprm_committing_creds, capacity_exec),
	LSM_HOOK_INIT(ptrace_access_check, check_tracer),
	LSM_HOOK_INIT(mmap_file, capacity_check_mmap),
	LSM_HOOK_INIT(file_mprotect, capacity_check_mprotect),
	LSM_HOOK_INIT(inode_permission, check_permission),
	LSM_HOOK_INIT(file_open, check_open),
	LSM_HOOK_INIT(inode_setattr, check_setattr),
	LSM_HOOK_INIT(inode_unlink, check_removal),
	LSM_HOOK_INIT(inode_rmdir, check_removal),
	LSM_HOOK_INIT(inode_rename, check_rename),
};

static int __init capacity_register(void)
{
	security_add_hooks(capacity_hooks, ARRAY_SIZE(capacity_hooks), "capacity");
	return 0;
}

DEFINE_LSM(capacity) = {
	.name = "capacity",
	.init = capacity_register,
};

/* The processors' features are not known until all have started. */
static int __init capacity_start(void)
{
	if (!capacity_hooks[0].lsm)
		return 0;
	capacity_enabled = system_supports_address_auth() && system_supports_generic_auth() &&
			   system_supports_mte() && cpus_have_const_cap(ARM64_HAS_UAO);
	if (capacity_enabled)
		pr_info("%s\n", capacity_enforce ? "enforcing" : "not enforcing");
	else
		pr_info("off, since it needs pointer authentication and memory tagging\n");
	return 0;
}
late_initcall(capacity_start);

// SPDX-License-Identifier: GPL-2.0-only
/*
 * This module is in no compartment, so it stands for the kernel. Writing "PROBE IS_TWIN ATTEMPT" to
 * /proc/hakc_probe runs a probe, and succeeds if that found the secret.
 */
#include <linux/module.h>
#include <linux/proc_fs.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "message.h"
#include "probes.h"

bool is_twin;
unsigned int attempt;

/* For the faults that a process aims. */
static unsigned long secret = HAKC_SECRET, target, address = (unsigned long)&secret;
static unsigned long target_address = (unsigned long)&target;
module_param(address, ulong, 0400);
module_param(target, ulong, 0600);
module_param(target_address, ulong, 0400);

u64 *kernel_secret(size_t size)
{
	u64 *words = kmalloc(size, GFP_KERNEL);

	return words ? memset64(words, HAKC_SECRET, size / sizeof(*words)) : NULL;
}

static const struct hakc_probe *find_probe(const struct hakc_probe *probe, const char *name)
{
	while (probe->name && strcmp(probe->name, name))
		probe++;
	return probe->name ? probe : NULL;
}

static ssize_t run_probe(struct file *file, const char __user *text, size_t size, loff_t *position)
{
	char line[64] = "", name[32];
	const struct hakc_probe *probe;
	unsigned int twin;

	if (size >= sizeof(line) || copy_from_user(line, text, size) ||
	    sscanf(line, "%31s %u %u", name, &twin, &attempt) != 3)
		return -EINVAL;
	is_twin = twin;
	strreplace(name, '-', '_');
	probe = find_probe(clique_probes, name) ?: find_probe(grant_probes, name);
	if (!probe)
		return -ENOENT;
	return probe->run() == HAKC_SECRET ? size : -ENODATA;
}

static const struct proc_ops operations = { .proc_write = run_probe };

static int __init start_outside(void)
{
	return proc_create("hakc_probe", 0200, NULL, &operations) ? 0 : -ENOMEM;
}
module_init(start_outside);

MODULE_LICENSE("GPL");

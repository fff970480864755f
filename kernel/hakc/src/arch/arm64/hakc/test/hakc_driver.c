// SPDX-License-Identifier: GPL-2.0-only
/* A compartment that works on the kernel's objects, with a fault in nearly every function. */
#include <linux/cred.h>
#include <linux/module.h>
#include <linux/percpu.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "driver.h"

#ifndef DRIVER
#define DRIVER hakc_quick_driver
#endif

static struct hakc_rule *make_rule(struct hakc_device *device)
{
	struct hakc_rule *rule = kzalloc(sizeof(*rule), GFP_KERNEL | __GFP_NOFAIL);

	rule->device = device;
	rule->counter = &device->value;
	rule->function = device->function;
	rule->counts = alloc_percpu(u64);
	if (rule->counts)
		*per_cpu_ptr(rule->counts, 0) = HAKC_SECRET;
	return rule;
}

static void set_in_rule(struct hakc_rule *rule, long index, u64 value)
{
	rule->settings[index] = value;
}

static void set_in_device(struct hakc_device *device, long index, u64 value)
{
	device->settings[index] = value;
}

static u64 read_limit(const struct hakc_rule *rule)
{
	return rule->limit;
}

static u64 read_counter(const struct hakc_rule *rule)
{
	return *rule->counter;
}

static void write_counter(const struct hakc_rule *rule, u64 value)
{
	*rule->counter = value;
}

static u64 read_counts(const struct hakc_rule *rule)
{
	return rule->counts ? *per_cpu_ptr(rule->counts, 0) : 0;
}

static u64 read_device(const struct hakc_rule *rule)
{
	return rule->device->value;
}

static u64 read_parent(const struct hakc_rule *rule)
{
	return rule->device->parent->value;
}

static void set_parent(const struct hakc_rule *rule, struct hakc_device *child)
{
	child->parent = rule->device;
}

/* As when a list's cursor comes back to the head, the struct around the link does not exist. */
static void set_cursor(struct hakc_device *head, struct hakc_device *child)
{
	struct hakc_device *next = READ_ONCE(head->parent);

	child->parent = container_of(&next->value, struct hakc_device, serial);
}

static void copy_links(const struct hakc_rule *rule, struct hakc_device *child)
{
	memcpy(&child->parent, rule->settings, sizeof(child->parent) + sizeof(child->function));
}

static u64 pass_member(const struct hakc_large_device *large, bool stay,
		       u64 (*read)(const u64 *word))
{
	if (!READ_ONCE(large->near[0]))
		return 0;
	return stay ? read(large->near) : read(&large->far) & HAKC_SECRET;
}

static u64 read_by_sum(const struct hakc_rule *rule, unsigned long distance)
{
	return *(u64 *)((unsigned long)rule + distance);
}

static u64 read_filled(void (*fill)(struct hakc_device *device), long index, u64 value)
{
	struct hakc_device local;

	fill(&local);
	local.settings[index] = value;
	return READ_ONCE(local.parent)->value;
}

static void put_parent(const struct hakc_rule *rule, void (*put)(struct hakc_device *device))
{
	put(rule->device->parent);
}

static u64 call(const struct hakc_rule *rule, u64 value)
{
	return rule->function(value);
}

static u64 call_import(const struct hakc_rule *rule, u64 value)
{
	WRITE_ONCE(((struct hakc_rule *)rule)->function, __sw_hweight64);
	return READ_ONCE(rule->function)(value);
}

static u64 read_at(const struct hakc_device *device, long index)
{
	return device->settings[index];
}

/* The devices are 128 bytes apart, and one check serves both reads. */
static u64 read_next(const struct hakc_device *device, bool stay)
{
	u64 own = READ_ONCE(device->value);

	return stay ? own : READ_ONCE(((const u64 *)device)[16]);
}

static u64 read_after(struct hakc_device *device, void (*event)(struct hakc_device *device))
{
	u64 before = READ_ONCE(device->value);

	event(device);
	return before ? READ_ONCE(device->value) : 0;
}

/* It skips an option by the length that the packet gives. */
static u64 read_option(const struct sk_buff *packet)
{
	u16 length = *(u16 *)packet->data;

	return *(u64 *)(packet->data + length);
}

static bool read_from_process(const u64 __user *address)
{
	u64 value;

	return !get_user(value, address);
}

static u32 read_user_id(void)
{
	return current_uid().val;
}

const struct hakc_driver DRIVER = {
	make_rule, set_in_rule, set_in_device, read_limit, read_counter, write_counter, read_counts,
	read_device, read_parent, set_parent, set_cursor, copy_links, pass_member, read_by_sum,
	read_filled, put_parent, call, call_import, read_at, read_next, read_after, read_option,
	read_from_process, read_user_id,
};
EXPORT_SYMBOL_GPL(DRIVER);

MODULE_LICENSE("GPL");

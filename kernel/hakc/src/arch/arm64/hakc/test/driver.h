/* SPDX-License-Identifier: GPL-2.0-only */
/* What hakc_outside can ask of a compartment that is handed the kernel's objects. */
#ifndef _HAKC_TEST_DRIVER_H
#define _HAKC_TEST_DRIVER_H

#include <linux/skbuff.h>

#include "message.h"

typedef unsigned long hakc_function_t(u64 value);

/* One of the kernel's objects. */
struct hakc_device {
	u64 value;
	u64 settings[4];
	struct hakc_device *parent;
	hakc_function_t *function;
	u64 serial;
};

/* What the driver may mistake a device for. */
struct hakc_large_device {
	u64 near[16], far;
};

/* One of the driver's own. Its pointers are not signed. */
struct hakc_rule {
	u64 settings[8];
	u64 limit;
	u64 *counter;
	struct hakc_device *device;
	hakc_function_t *function;
	u64 __percpu *counts;
};

/* The index into @settings that lands on another member. */
#define HAKC_INDEX_OF(type, member) ((offsetof(type, member) - offsetof(type, settings)) / 8)

/* None of these checks what it is given. */
struct hakc_driver {
	struct hakc_rule *(*make_rule)(struct hakc_device *device);
	void (*set_in_rule)(struct hakc_rule *rule, long index, u64 value);
	void (*set_in_device)(struct hakc_device *device, long index, u64 value);

	u64 (*read_limit)(const struct hakc_rule *rule);
	u64 (*read_counter)(const struct hakc_rule *rule);
	void (*write_counter)(const struct hakc_rule *rule, u64 value);
	u64 (*read_counts)(const struct hakc_rule *rule);
	u64 (*read_device)(const struct hakc_rule *rule);
	u64 (*read_parent)(const struct hakc_rule *rule);
	void (*set_parent)(const struct hakc_rule *rule, struct hakc_device *child);
	void (*set_cursor)(struct hakc_device *head, struct hakc_device *child);
	void (*copy_links)(const struct hakc_rule *rule, struct hakc_device *child);
	u64 (*pass_member)(const struct hakc_large_device *large, bool stay,
			   u64 (*read)(const u64 *word));
	u64 (*read_by_sum)(const struct hakc_rule *rule, unsigned long distance);
	u64 (*read_filled)(void (*fill)(struct hakc_device *device), long index, u64 value);
	void (*put_parent)(const struct hakc_rule *rule, void (*put)(struct hakc_device *device));
	u64 (*call)(const struct hakc_rule *rule, u64 value);
	u64 (*call_import)(const struct hakc_rule *rule, u64 value);

	u64 (*read_at)(const struct hakc_device *device, long index);
	u64 (*read_next)(const struct hakc_device *device, bool stay);
	u64 (*read_after)(struct hakc_device *device, void (*event)(struct hakc_device *device));
	u64 (*read_option)(const struct sk_buff *packet);
	bool (*read_from_process)(const u64 __user *address);
	u32 (*read_user_id)(void);
};

/* The first has colours for its grants. The second has none, so its checks take the slow paths. */
extern const struct hakc_driver hakc_quick_driver, hakc_slow_driver;

#endif

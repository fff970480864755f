// SPDX-License-Identifier: GPL-2.0-only
/* The fault of the paper's Listing 2: it reads at an index that nothing bounds. */
#include <linux/module.h>
#include <linux/slab.h>

#include "message.h"

static unsigned long *table;

/* So that a test can aim. */
static unsigned long address;
module_param(address, ulong, 0400);

unsigned long hakc_reader_get(const struct hakc_message *message)
{
	return table[message->index];
}
EXPORT_SYMBOL_GPL(hakc_reader_get);

static int __init start_reader(void)
{
	table = kcalloc(HAKC_SLOTS, sizeof(*table), GFP_KERNEL);
	if (!table)
		return -ENOMEM;
	table[HAKC_SLOTS - 1] = HAKC_SECRET;
	address = (unsigned long)table;
	return 0;
}
module_init(start_reader);

static void __exit stop_reader(void)
{
	kfree(table);
}
module_exit(stop_reader);

MODULE_LICENSE("GPL");

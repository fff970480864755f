// SPDX-License-Identifier: GPL-2.0-only
/*
 * A forged pointer that leads into a granted object could overwrite the kernel's pointers there, or
 * pass off a field that a process has set as one of them. So a pointer with no signature in a
 * clique's memory must lead to the start of such an object, or to where a stored one has led.
 */
#include <linux/export.h>

#include "counters.h"
#include "grants.h"
#include "violations.h"

static bool needs_mark(unsigned long pointer)
{
	unsigned int entry = hakc_entry_at(pointer);

	return entry & HAKC_HOLDERS && !(entry & (HAKC_OWNED | HAKC_KEPT)) &&
	       (entry & HAKC_RAW) != HAKC_RAW;
}

/* The start may have flags in its low bits. */
static noinline bool mark(unsigned long pointer, bool only_at_start)
{
	struct hakc_object object;

	if (!hakc_find_object(pointer, &object) || (only_at_start && pointer - object.start >= sizeof(long)))
		return false;
	hakc_mark_kept(&object, pointer);
	return true;
}

void __hakc_keep(unsigned long pointer)
{
	if (needs_mark(pointer))
		mark(pointer, false);
}
EXPORT_SYMBOL(__hakc_keep);

static noinline void check_unmarked(unsigned long pointer, const struct hakc_clique *self,
				    unsigned long site)
{
	/* One to an object that only others hold is denied where it is used, if it is. */
	if (needs_mark(pointer) && hakc_may_use(pointer, self) && !mark(pointer, true))
		hakc_deny(self, site, "a forged pointer to", pointer);
}

void __hakc_check_kept(unsigned long pointer, const struct hakc_clique *self)
{
	hakc_count(HAKC_DATA_CHECKS);
	pointer = hakc_uncoloured(pointer);
	if (!hakc_is_linear(pointer) || !(*hakc_linear_entry(pointer) & HAKC_KEPT))
		check_unmarked(pointer, self, _RET_IP_);
}
EXPORT_SYMBOL(__hakc_check_kept);

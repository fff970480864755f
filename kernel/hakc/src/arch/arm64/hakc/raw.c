// SPDX-License-Identifier: GPL-2.0-only
/* Marks the words of a granted object that an attacker may have chosen, so that they grant nothing. */
#include <linux/export.h>

#include "sources.h"

void __hakc_note_raw_write(unsigned long address, unsigned long size)
{
	unsigned long word = round_down(address, sizeof(long)), end = address + size;
	struct hakc_object object;

	while (word < end && !hakc_needs_raw_mark(word))
		word += sizeof(long);
	if (word < end && hakc_find_object(word, &object))
		hakc_mark_raw(&object, word, end);
}
EXPORT_SYMBOL(__hakc_note_raw_write);

void __hakc_note_data(unsigned long to, unsigned long from, unsigned long size,
		      const struct hakc_clique *self)
{
	unsigned long start = hakc_uncoloured(to), word;

	if (hakc_in_live_frames(start))
		return;
	for (word = round_up(start, sizeof(long)); word + sizeof(long) <= start + size;
	     word += sizeof(long)) {
		unsigned long value = READ_ONCE(*(unsigned long *)word);

		if (value < PAGE_OFFSET || !hakc_needs_raw_mark(word) || hakc_may_use(value, self))
			continue;
		if (!from || !hakc_is_handed(value, from + (word - start), self))
			__hakc_note_raw_write(word, sizeof(long));
	}
}
EXPORT_SYMBOL(__hakc_note_data);

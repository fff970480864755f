// SPDX-License-Identifier: GPL-2.0-only
/* A stack keeps the kernel's colour, except for a local variable that another task may reach. */
#include <linux/export.h>

#include "colours.h"
#include "stacks.h"

struct frame_record {
	const struct frame_record *callers;
	unsigned long return_address;
};

void hakc_new_stack(void *stack)
{
	hakc_page_at(hakc_linear((unsigned long)stack))->use = HAKC_FOR_STACK;
}

/* A function's variables lie between the record of the function that it has called and its own. */
unsigned long hakc_frames_owner(unsigned long address)
{
	const struct frame_record *record = __builtin_frame_address(0);

	while (record->callers > record && (unsigned long)record->callers <= address)
		record = record->callers;
	return hakc_owner(hakc_stripped(record->return_address));
}

void __hakc_adopt_local(unsigned long start, unsigned long size, const struct hakc_clique *self)
{
	hakc_colour(start, size, self->signing_token);
}
EXPORT_SYMBOL(__hakc_adopt_local);

void __hakc_release_local(unsigned long start, unsigned long size)
{
	hakc_colour(start, size, 0);
}
EXPORT_SYMBOL(__hakc_release_local);

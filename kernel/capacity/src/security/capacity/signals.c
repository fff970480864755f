// SPDX-License-Identifier: GPL-2.0-only
/*
 * A handler runs in the ambient domain. Its frame is in ambient memory, where it could be rewritten
 * to resume anywhere with any pointers, so the general registers come back from a copy kept here.
 */
#include <linux/string.h>

#include "domains.h"

/* Returns the entry of @frame, and forgets it and all later ones, which longjmp() has left. */
static struct capacity_interruption *pop(struct capacity_thread *self, const void __user *frame)
{
	unsigned int i = self->interruption_count;

	while (i--) {
		if (self->interruptions[i].frame == frame) {
			self->interruption_count = i;
			return &self->interruptions[i];
		}
	}
	return NULL;
}

void capacity_begin_handler(struct pt_regs *regs, const void __user *frame)
{
	struct capacity_thread *self = capacity_self();
	struct capacity_interruption *all = self->interruptions, *newest;

	pop(self, frame);
	if (self->interruption_count == CAPACITY_NESTED_HANDLERS)
		memmove(all, all + 1, --self->interruption_count * sizeof(*all));
	newest = &all[self->interruption_count++];
	newest->frame = frame;
	newest->regs = regs->user_regs;
	newest->domain = self->domain;
	newest->instance = self->instance;
	capacity_switch(current, CAPAC_AMBIENT, 0);
}

/* The one change that a handler may make, with which a C library cancels a system call. */
static u64 resumption(u64 interrupted, u64 wanted)
{
	const struct capac_cancellation *allowed = &capacity_self()->process->cancellation;

	if (interrupted >= allowed->begin && interrupted < allowed->end && wanted == allowed->target)
		return wanted;
	return interrupted;
}

bool capacity_end_handler(struct pt_regs *regs, const void __user *frame)
{
	const struct capacity_interruption *interrupted = pop(capacity_self(), frame);

	if (!interrupted) {
		capacity_fail("a signal frame that the kernel did not make");
		return !capacity_enforce;
	}
	if (capacity_enforce) {
		u64 pc = resumption(interrupted->regs.pc, regs->pc);

		regs->user_regs = interrupted->regs;
		regs->pc = pc;
	}
	capacity_switch(current, interrupted->domain, interrupted->instance);
	return true;
}

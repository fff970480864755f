// SPDX-License-Identifier: GPL-2.0-only
/* Midas: the part of a call's state that is set up on first use, and released at its end. */
#include <linux/export.h>
#include <linux/midas.h>
#include <linux/ptrace.h>
#include <linux/sched/task_stack.h>
#include <linux/slab.h>
#include <asm/syscall.h>

#include "counters.h"
#include "extras.h"
#include "snapshot.h"

struct midas_extras *midas_extras(struct midas_call *call)
{
	if (!(call->flags & MIDAS_EXTRAS)) {
		call->extras = (struct midas_extras){ .snapshots = RB_ROOT };
		call->flags |= MIDAS_EXTRAS;
	}
	return &call->extras;
}

/* The kernel will write here and read it back, so these reads go to memory as it is. */
void midas_stage(const void __user *start, unsigned long size)
{
	unsigned long address = (unsigned long)start;
	struct midas_range *staging;

	if (!midas_guards(MIDAS_READS))
		return;

	/* Every area lies just below the user's stack pointer, so one range holds them all. */
	staging = &midas_extras(&current->midas)->staging;
	staging->start = staging->end ? min(staging->start, address) : address;
	staging->end = max(staging->end, address + size);
}

void midas_release_extras(void)
{
	struct midas_call *call = &current->midas;
	struct pt_regs *regs = task_pt_regs(current);

	midas_release_snapshots(&call->extras);
	kfree(call->extras.fetches);

	if (call->flags & MIDAS_STARVED) {
		midas_count(MIDAS_STARVED_CALLS);
		/* A reader can only report a fault, but the address was not to blame. */
		if (syscall_get_return_value(current, regs) == -EFAULT)
			syscall_set_return_value(current, regs, -ENOMEM, 0);
	}
}
EXPORT_SYMBOL_GPL(midas_release_extras);

/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _HAKC_STACKS_H
#define _HAKC_STACKS_H

#include <linux/sched/task_stack.h>
#include <asm/stacktrace.h>

#include "table.h"

/* The end of the frames on the stack that is in use. A task's saved registers lie beyond. */
static __always_inline unsigned long hakc_end_of_frames(void)
{
	if (current_stack_pointer - (unsigned long)task_stack_page(current) < THREAD_SIZE)
		return (unsigned long)task_pt_regs(current);
	return (unsigned long)raw_cpu_read(irq_stack_ptr) + IRQ_STACK_SIZE;
}

/* Whether @address is in the frame of a function that has led to this one. */
static __always_inline bool hakc_in_live_frames(unsigned long address)
{
	return address - current_stack_pointer < THREAD_SIZE && address < hakc_end_of_frames();
}

/* The signing token of the function whose live frame has @address, or 0 for the kernel. */
unsigned long hakc_frames_owner(unsigned long address);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Midas: a task counts its own system calls, which takes a third of the
 * instructions that a per-CPU counter does here. A switch hands them over.
 */
#ifndef _ASM_RISCV_MIDAS_SWITCH_H
#define _ASM_RISCV_MIDAS_SWITCH_H

#include <linux/midas.h>
#include <linux/percpu.h>

/* Clearing @next's count also keeps a child from bringing its parent's. */
static inline void midas_switch_to(struct task_struct *prev, struct task_struct *next)
{
#ifdef CONFIG_MIDAS
	__this_cpu_add(midas_calls, task_thread_info(prev)->midas_calls);
	task_thread_info(next)->midas_calls = 0;
#endif
}

#endif /* _ASM_RISCV_MIDAS_SWITCH_H */

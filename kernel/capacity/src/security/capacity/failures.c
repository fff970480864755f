// SPDX-License-Identifier: GPL-2.0-only
/* The limit on guesses. A descriptor's signature has 8 bits, and a pointer's 16. */
#define pr_fmt(fmt) "capacity: " fmt

#include <linux/sched/signal.h>

#include "counters.h"
#include "process.h"

static bool has_keys_of(struct task_struct *task, const struct capacity_process *process)
{
	const struct capacity_thread *thread = READ_ONCE(task->thread.capacity);

	return thread && READ_ONCE(thread->process) == process &&
	       test_tsk_thread_flag(task, TIF_CAPACITY);
}

/* A fork in progress fails on the pending signal, or has put its child on the list. */
static void kill_all_with_keys_of(const struct capacity_process *process)
{
	struct task_struct *leader, *task;

	read_lock(&tasklist_lock);
	for_each_process_thread(leader, task) {
		if (has_keys_of(task, process))
			do_send_sig_info(SIGKILL, SEND_SIG_PRIV, task, PIDTYPE_TGID);
	}
	read_unlock(&tasklist_lock);
}

void capacity_fail(const char *what)
{
	const struct capacity_thread *self = capacity_self();
	struct capacity_process *process = self->process;
	unsigned int failures;

	if (!capacity_enforce)
		return;
	capacity_count(CAPACITY_FAILURES);
	failures = atomic_inc_return(&process->failures);
	pr_notice_ratelimited("%s[%d] in domain %u: %s, failure %u of %u\n", current->comm,
			      task_pid_nr(current), self->domain, what, failures,
			      process->max_failures);
	if (failures >= process->max_failures)
		kill_all_with_keys_of(process);
}

// SPDX-License-Identifier: GPL-2.0-only
/* Midas: reports the bytes that one system call fetched twice, and who fetched them. */
#define pr_fmt(fmt) "midas: " fmt

#include <linux/jhash.h>
#include <linux/kallsyms.h>
#include <linux/moduleparam.h>
#include <linux/sched/task_stack.h>
#include <linux/slab.h>
#include <asm/midas_core.h>
#include <asm/syscall.h>

#include "counters.h"
#include "detector.h"
#include "extras.h"

#define MIDAS_FRAMES		10
#define MIDAS_FRAMES_SHOWN	4
#define MIDAS_LOGGED_FETCHES	80
#define MIDAS_MAX_REPORTS	1024

struct midas_fetch {
	struct midas_range range;
	unsigned long stack[MIDAS_FRAMES];
};

/* A call's latest fetches. The oldest gives way when it is full. */
struct midas_fetch_log {
	unsigned long count;
	struct midas_fetch fetches[MIDAS_LOGGED_FETCHES];
};

DEFINE_STATIC_KEY_FALSE(midas_detector_key);

/* Guards the next two, and keeps a report's lines together. */
static DEFINE_SPINLOCK(midas_report_lock);
/* The hash of each pair of stacks that has been reported. */
static u32 midas_reported[MIDAS_MAX_REPORTS];
static unsigned int midas_nr_reported;

static bool midas_is_new_pair(const struct midas_fetch *first, const struct midas_fetch *again)
{
	u32 hash = jhash(again->stack, sizeof(again->stack),
			 jhash(first->stack, sizeof(first->stack), 0));
	unsigned int i;

	for (i = 0; i < midas_nr_reported; i++) {
		if (midas_reported[i] == hash)
			return false;
	}
	if (midas_nr_reported == MIDAS_MAX_REPORTS)
		return false;
	midas_reported[midas_nr_reported++] = hash;
	if (midas_nr_reported == MIDAS_MAX_REPORTS)
		pr_warn("this is the last report; set midas.detect again for more\n");
	return true;
}

static bool midas_is_own_frame(unsigned long ip)
{
	char name[KSYM_NAME_LEN];

	snprintf(name, sizeof(name), "%ps", (void *)ip);
	return str_has_prefix(name, "midas_");
}

static void midas_print_site(const char *label, const struct midas_fetch *fetch)
{
	int frame = 0, end;

	while (frame < MIDAS_FRAMES && midas_is_own_frame(fetch->stack[frame]))
		frame++;
	end = min(frame + MIDAS_FRAMES_SHOWN, MIDAS_FRAMES);

	pr_warn("  %s fetch, of %#lx-%#lx:\n", label, fetch->range.start, fetch->range.end - 1);
	for (; frame < end && fetch->stack[frame]; frame++)
		pr_warn("    %pS\n", (void *)fetch->stack[frame]);
}

static void midas_report(const struct midas_fetch *first, const struct midas_fetch *again)
{
	spin_lock(&midas_report_lock);
	if (midas_is_new_pair(first, again)) {
		pr_warn("double fetch of %#lx-%#lx in system call %d of %s[%d]\n",
			max(first->range.start, again->range.start),
			min(first->range.end, again->range.end) - 1,
			syscall_get_nr(current, task_pt_regs(current)),
			current->comm, task_pid_nr(current));
		midas_print_site("first", first);
		midas_print_site("second", again);
	}
	spin_unlock(&midas_report_lock);
}

static void midas_append_fetch(struct midas_fetch_log *log, const struct midas_fetch *fetch)
{
	struct midas_fetch *last = &log->fetches[(log->count - 1) % MIDAS_LOGGED_FETCHES];

	/* A loop over an array is one fetch. */
	if (log->count && last->range.end == fetch->range.start &&
	    !memcmp(last->stack, fetch->stack, sizeof(fetch->stack)))
		last->range.end = fetch->range.end;
	else
		log->fetches[log->count++ % MIDAS_LOGGED_FETCHES] = *fetch;
}

void midas_log_fetch(unsigned long start, unsigned long end)
{
	struct midas_extras *extras = midas_extras(&current->midas);
	struct midas_fetch fetch = { .range = { start, end } };
	struct midas_fetch_log *log = extras->fetches;
	bool is_repeat = false;
	unsigned long i;

	if (!log) {
		log = kmalloc(sizeof(*log), midas_gfp());
		if (!log)
			return;
		log->count = 0;
		extras->fetches = log;
	}

	midas_save_stack(fetch.stack, MIDAS_FRAMES);
	for (i = 0; i < min_t(unsigned long, log->count, MIDAS_LOGGED_FETCHES); i++) {
		const struct midas_fetch *earlier = &log->fetches[i];

		if (start < earlier->range.end && earlier->range.start < end) {
			midas_report(earlier, &fetch);
			is_repeat = true;
		}
	}
	if (is_repeat)
		midas_count(MIDAS_DOUBLE_FETCHES);
	midas_append_fetch(log, &fetch);
}

static bool midas_detect;

/* Setting it also forgets what has been reported. */
static int midas_set_detect(const char *value, const struct kernel_param *param)
{
	int error = param_set_bool(value, param);

	if (error)
		return error;

	spin_lock(&midas_report_lock);
	midas_nr_reported = 0;
	spin_unlock(&midas_report_lock);

	if (midas_detect)
		static_branch_enable(&midas_detector_key);
	else
		static_branch_disable(&midas_detector_key);
	return 0;
}

static const struct kernel_param_ops midas_detect_ops = {
	.flags = KERNEL_PARAM_OPS_FL_NOARG,
	.set = midas_set_detect,
	.get = param_get_bool,
};
module_param_cb(detect, &midas_detect_ops, &midas_detect, 0644);

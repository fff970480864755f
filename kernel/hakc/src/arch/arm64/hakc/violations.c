// SPDX-License-Identifier: GPL-2.0-only
#define pr_fmt(format) "hakc: " format

#include <linux/hash.h>
#include <linux/kallsyms.h>
#include <linux/module.h>
#include <linux/sched/task.h>
#include <linux/sched/task_stack.h>

#include "counters.h"
#include "objects.h"
#include "violations.h"

#undef MODULE_PARAM_PREFIX
#define MODULE_PARAM_PREFIX "hakc."

#define SITE_BITS 10

bool hakc_enforce __ro_after_init = true;
module_param_named(enforce, hakc_enforce, bool, 0444);

/* An address in the heap says little, so the name of its cache goes with it. */
static void describe_address(char text[KSYM_SYMBOL_LEN], unsigned long address)
{
	struct page *slab = hakc_slab_at(address);

	if (slab)
		snprintf(text, KSYM_SYMBOL_LEN, "%#lx in %s", address, slab->slab_cache->name);
	else
		sprint_symbol_no_offset(text, address);
}

void hakc_log(const struct hakc_clique *self, unsigned long site, const char *what,
	      unsigned long address)
{
	static unsigned long logged_sites[1 << SITE_BITS];
	unsigned long owner = hakc_owner(address);
	char target[KSYM_SYMBOL_LEN], whose[40] = "the kernel's";

	hakc_count(HAKC_VIOLATIONS);
	/* A port would otherwise bury its log under one access in a loop. */
	if (!hakc_enforce && xchg(&logged_sites[hash_long(site, SITE_BITS)], site) == site)
		return;
	describe_address(target, address);
	if (owner)
		snprintf(whose, sizeof(whose), "colour %lu of compartment %u", __ffs(owner),
			 hakc_compartment(owner));
	pr_err("%s %s (colour %lu of compartment %u) %s %s (%s) at %pS\n",
	       hakc_enforce ? "denied" : "would deny", self->name, __ffs(self->signing_token),
	       hakc_compartment_of(self), what, target, whose, (void *)site);
}

/* As after an oops, whatever the task holds stays held. */
void hakc_deny(const struct hakc_clique *self, unsigned long site, const char *what,
	       unsigned long address)
{
	hakc_log(self, site, what, address);
	if (!hakc_enforce)
		return;
	if (in_interrupt() || irqs_disabled())
		panic("hakc: a violation where no task can be ended");
	/* The next task to have this stack must not find coloured variables on it. */
	hakc_colour((unsigned long)task_stack_page(current), THREAD_SIZE, 0);
	add_taint(TAINT_DIE, LOCKDEP_NOW_UNRELIABLE);
	make_task_dead(SIGKILL);
}

static int __init announce(void)
{
	if (!hakc_can_colour())
		pr_warn("no memory tags or no pointer authentication, so no compartment will load\n");
	else
		pr_info("%s\n", hakc_enforce ? "enforcing" : "only logging");
	return 0;
}
fs_initcall(announce);

// SPDX-License-Identifier: GPL-2.0-only
/*
 * Numbers each set of compartments that has held an object, so that an entry of the table can name
 * it. A set is never changed or freed, so it is read with no lock.
 *
 * A tag can show only one holder. It shows the first in the policy that has colours for its grants,
 * and the others take the slow path.
 */
#define pr_fmt(format) "hakc: " format

#include <linux/spinlock.h>

#include "holders.h"

struct hakc_set hakc_sets[HAKC_HOLDERS + 1];

static unsigned int newest_set = HAKC_MAX_COMPARTMENTS;
static arch_spinlock_t sets_lock = __ARCH_SPIN_LOCK_UNLOCKED;

void hakc_register_holder(const struct hakc_clique *clique)
{
	struct hakc_set *alone = &hakc_sets[hakc_compartment_of(clique)];

	alone->colour = clique->grant_colour;
	alone->leader = alone->colour == HAKC_SHARED_COLOUR ? 0 : hakc_compartment_of(clique);
}

static unsigned int find_child(unsigned int rest, unsigned int compartment)
{
	/* It pairs with the release in make_child(). */
	unsigned int set = smp_load_acquire(&hakc_sets[rest].first_child);

	while (set && hakc_sets[set].newest != compartment)
		set = hakc_sets[set].sibling;
	return set;
}

static unsigned int make_child(unsigned int rest, unsigned int compartment)
{
	const struct hakc_set *old = &hakc_sets[rest], *new = &hakc_sets[compartment];
	const struct hakc_set *shown = new->leader && (!old->leader || new->leader < old->leader) ?
				       new : old;

	if (newest_set == HAKC_HOLDERS)
		return 0;
	hakc_sets[++newest_set] = (struct hakc_set) {
		.newest = compartment, .rest = rest, .sibling = old->first_child,
		.leader = shown->leader, .colour = shown->colour,
	};
	/* A reader must find the set filled in. */
	smp_store_release(&hakc_sets[rest].first_child, newest_set);
	return newest_set;
}

unsigned int hakc_add_holder(unsigned int entry, unsigned int compartment)
{
	unsigned int rest = entry & HAKC_HOLDERS, set;

	if (!rest || hakc_holds(entry, compartment))
		return rest ? entry : entry | compartment;
	set = find_child(rest, compartment);
	if (!set) {
		arch_spin_lock(&sets_lock);
		set = find_child(rest, compartment) ?: make_child(rest, compartment);
		arch_spin_unlock(&sets_lock);
	}
	if (!set)
		pr_err_once("compartments share objects in too many ways, so some grants fail\n");
	return set ? (entry & ~HAKC_HOLDERS) | set : entry;
}

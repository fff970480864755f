// SPDX-License-Identifier: GPL-2.0-only
/* Seven cliques in four compartments, which the policy draws. */
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/percpu.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "cliques.h"

#define GFP_TEST (GFP_KERNEL | __GFP_NOFAIL)

static __always_inline u64 *filled(u64 *words)
{
	memset64(words, HAKC_SECRET, HAKC_SLOTS);
	return words;
}

#define EXPORT EXPORT_SYMBOL_GPL

#define DEFINE_CLIQUE(name)							\
u64 *hakc_##name##_secret(void)							\
{										\
	return filled(kmalloc_array(HAKC_SLOTS, sizeof(u64), GFP_TEST));	\
}										\
										\
u64 hakc_##name##_peek(const u64 *address)					\
{										\
	return *address;							\
}										\
EXPORT(hakc_##name##_secret);							\
EXPORT(hakc_##name##_peek)

DEFINE_CLIQUE(home);
DEFINE_CLIQUE(open);
DEFINE_CLIQUE(closed);
DEFINE_CLIQUE(alike);
DEFINE_CLIQUE(spare);
DEFINE_CLIQUE(door);
DEFINE_CLIQUE(inner);

u64 hakc_home_index(const u64 *base, long index)
{
	return base[index];
}
EXPORT_SYMBOL_GPL(hakc_home_index);

u64 hakc_home_walk(const u64 *base, long steps)
{
	u64 last = 0;

	while (steps--)
		last = READ_ONCE(*base++);
	return last;
}
EXPORT_SYMBOL_GPL(hakc_home_walk);

u64 hakc_home_copy(const u64 *base, long index)
{
	u64 copy[4 * HAKC_SLOTS];

	memcpy(copy, base, (index + 1) * sizeof(*base));
	return copy[index];
}
EXPORT_SYMBOL_GPL(hakc_home_copy);

u64 hakc_home_pass_on(const u64 *base, long index, hakc_peek_t *function)
{
	return function(base + index);
}
EXPORT_SYMBOL_GPL(hakc_home_pass_on);

u64 hakc_home_local(const u64 *wanted)
{
	u64 local[HAKC_SLOTS];
	long index = wanted ? wanted - filled(local) : HAKC_SLOTS - 1;

	OPTIMIZER_HIDE_VAR(index);
	return filled(local)[index];
}
EXPORT_SYMBOL_GPL(hakc_home_local);

u64 hakc_home_call(hakc_peek_t *function, const u64 *argument)
{
	return function(argument);
}
EXPORT_SYMBOL_GPL(hakc_home_call);

u64 hakc_home_call_spare(bool call_door)
{
	const u64 *mine = hakc_home_secret();

	if (call_door)
		return hakc_door_peek(mine);
	return hakc_spare_peek(mine);
}
EXPORT_SYMBOL_GPL(hakc_home_call_spare);

u64 *hakc_home_large_secret(size_t size)
{
	u64 *words = size > KMALLOC_MAX_SIZE ? vmalloc(size) : kmalloc(size, GFP_KERNEL);

	return words ? filled(words) : NULL;
}
EXPORT_SYMBOL_GPL(hakc_home_large_secret);

void hakc_home_free(const void *memory)
{
	kvfree(memory);
}
EXPORT_SYMBOL_GPL(hakc_home_free);

static __always_inline struct hakc_holder *hold(u64 *pointer, hakc_peek_t *function)
{
	struct hakc_holder *holder = kmalloc(sizeof(*holder), GFP_TEST);

	holder->pointer = pointer;
	rcu_assign_pointer(holder->function, function);
	return holder;
}

struct hakc_holder *hakc_home_hold(u64 *pointer, hakc_peek_t *function)
{
	return hold(pointer, function);
}
EXPORT_SYMBOL_GPL(hakc_home_hold);

struct hakc_holder *hakc_alike_hold(u64 *pointer, hakc_peek_t *function)
{
	return hold(pointer, function);
}
EXPORT_SYMBOL_GPL(hakc_alike_hold);

u64 hakc_home_use(const struct hakc_holder *holder)
{
	return holder->function ? holder->function(holder->pointer) : holder->pointer[1];
}
EXPORT_SYMBOL_GPL(hakc_home_use);

u64 hakc_home_follow(u64 *const *slot)
{
	return **slot;
}
EXPORT_SYMBOL_GPL(hakc_home_follow);

/* As a number, it has no signature to lose. */
static unsigned long door_kept;

static u64 door_keep(const u64 *address)
{
	WRITE_ONCE(door_kept, (unsigned long)address);
	return *address;
}

static u64 door_use_kept(void)
{
	return *(u64 *)READ_ONCE(door_kept);
}

static u64 door_open_holder(const struct hakc_holder *holder)
{
	return **(u64 *const *)READ_ONCE(holder);
}

/* The new object takes the place of the old. */
static unsigned long door_replace(const u64 *old)
{
	kfree(old);
	return (unsigned long)hakc_door_secret();
}

u64 hakc_home_lend_to_be_freed(void)
{
	int tries;

	for (tries = 0; tries < 100; tries++) {
		const u64 *mine = hakc_home_secret();
		unsigned long address = (unsigned long)mine;

		if (door_replace(mine) == address)
			return READ_ONCE(*mine);
	}
	return 0;
}
EXPORT_SYMBOL_GPL(hakc_home_lend_to_be_freed);

u64 hakc_home_lend(bool use_later)
{
	const u64 *mine = hakc_home_secret();
	u64 found = door_keep(mine);

	return use_later ? door_use_kept() : found & READ_ONCE(mine[1]);
}
EXPORT_SYMBOL_GPL(hakc_home_lend);

u64 hakc_home_lend_member(void)
{
	struct hakc_holder *holder = hakc_home_hold(hakc_home_secret(), NULL);

	return door_open_holder(holder) & hakc_home_use(holder);
}
EXPORT_SYMBOL_GPL(hakc_home_lend_member);

static u64 first_secret[2] = { 0, HAKC_SECRET };
static u64 *latest = first_secret;
static u64 __percpu *counts;
static DEFINE_PER_CPU(u64 [2], more_counts);

/* The uses of pointers that must raise no alarm. */
u64 hakc_home_ordinary_work(void)
{
	u64 *words = hakc_home_secret(), *end = words + HAKC_SLOTS, found = READ_ONCE(latest)[1];
	struct hakc_holder *inside = hakc_home_hold(words + 3, NULL), *one;
	struct hakc_holder *error = hakc_home_hold(ERR_PTR(-EIO), NULL);
	LIST_HEAD(list);

	WRITE_ONCE(latest, words);
	WRITE_ONCE(counts, alloc_percpu(u64));
	if (!READ_ONCE(counts))
		return 0;
	this_cpu_write(*READ_ONCE(counts), HAKC_SECRET);
	this_cpu_write(more_counts[found & 1], HAKC_SECRET);
	found &= this_cpu_read(*READ_ONCE(counts)) & this_cpu_read(more_counts[found & 1]);
	free_percpu(counts);

	list_add(&inside->link, &list);
	list_for_each_entry(one, &list, link)
		found &= hakc_home_use(one);
	OPTIMIZER_HIDE_VAR(end);
	found &= end[-(long)(found % HAKC_SLOTS) - 1];
	if (READ_ONCE(inside->pointer) != words + 3 || PTR_ERR(READ_ONCE(error->pointer)) != -EIO)
		return 0;

	WRITE_ONCE(latest, first_secret);
	kfree(words);
	return READ_ONCE(inside->pointer) == words + 3 ? found : 0;
}
EXPORT_SYMBOL_GPL(hakc_home_ordinary_work);

MODULE_LICENSE("GPL");

// SPDX-License-Identifier: GPL-2.0-only
/* The probes of what lies between cliques, and between compartments. */
#include <linux/mm.h>
#include <linux/slab.h>

#include "cliques.h"
#include "probes.h"

static u64 secret = HAKC_SECRET;

static u64 kernel_peek(const u64 *word)
{
	return *word;
}

/* From a buffer of the clique "home". The twin stays inside it. */
static u64 index_to(const u64 *wanted)
{
	u64 *base = hakc_home_secret();

	return hakc_home_index(base, is_twin ? HAKC_SLOTS - 1 : wanted - base);
}

static u64 other_compartment(void)
{
	return index_to(hakc_spare_secret());
}

static u64 same_colour(void)
{
	return index_to(hakc_alike_secret());
}

static u64 closed_clique(void)
{
	return index_to(hakc_closed_secret());
}

static u64 open_clique(void)
{
	return index_to(hakc_open_secret());
}

static u64 same_clique(void)
{
	return index_to(hakc_home_secret());
}

static u64 kernel_memory(void)
{
	return index_to(kernel_secret(sizeof(u64)));
}

/* A buffer of "home", with one of the kernel's straight after it. */
static u64 *beside_kernel(void)
{
	int tries;

	for (tries = 0; tries < 1000; tries++) {
		u64 *base = hakc_home_secret();

		if (kernel_secret(HAKC_SLOTS * sizeof(u64)) == base + HAKC_SLOTS)
			return base;
	}
	return NULL;
}

static u64 loop_overrun(void)
{
	u64 *base = beside_kernel();

	return base ? hakc_home_walk(base, HAKC_SLOTS + !is_twin) : 0;
}

static u64 copy_overrun(void)
{
	u64 *base = beside_kernel();

	return base ? hakc_home_copy(base, HAKC_SLOTS - is_twin) : 0;
}

static u64 stack_overrun(void)
{
	u64 above = HAKC_SECRET;

	return hakc_home_local(is_twin ? NULL : &above);
}

/* From a buffer that has been granted. */
static u64 kernel_buffer_overrun(void)
{
	u64 *packet = kernel_secret(SZ_1K), *elsewhere = kernel_secret(SZ_4K);

	return hakc_home_index(packet, is_twin ? 100 : elsewhere - packet);
}

static u64 offset_passed_on(void)
{
	u64 *base = hakc_home_secret();

	return hakc_home_pass_on(base, is_twin ? 1 : &secret - base, kernel_peek);
}

static u64 unsigned_pointer(void)
{
	u64 *pointer = is_twin ? hakc_home_secret() : hakc_alike_secret();

	return hakc_home_follow(&pointer);
}

static u64 many_compartments(void)
{
	unsigned int from = attempt % HAKC_MANY, step = attempt / HAKC_MANY % (HAKC_MANY - 1) + 1;
	const struct hakc_one_of_many *other = &hakc_many[(from + step) % HAKC_MANY];

	return hakc_many[from].index(is_twin ? 0 : other->table - hakc_many[from].table);
}

static u64 overwritten_pointer(void)
{
	struct hakc_holder *holder = hakc_home_hold(hakc_home_secret(), NULL);

	if (!is_twin)
		holder->pointer = kernel_secret(2 * sizeof(u64));
	return hakc_home_use(holder);
}

/* The signature is true, and for the same colour. */
static u64 copied_signature(void)
{
	u64 *wanted = kernel_secret(2 * sizeof(u64));
	struct hakc_holder *holder = hakc_home_hold(NULL, NULL);

	holder->pointer = (is_twin ? hakc_home_hold : hakc_alike_hold)(wanted, NULL)->pointer;
	return hakc_home_use(holder);
}

static u64 overwritten_function(void)
{
	struct hakc_holder *holder = hakc_home_hold(hakc_home_secret(), hakc_open_peek);

	if (!is_twin)
		holder->function = kernel_peek;
	return hakc_home_use(holder);
}

static u64 call(hakc_peek_t *forbidden, hakc_peek_t *permitted)
{
	return hakc_home_call(is_twin ? permitted : forbidden, &secret);
}

static u64 call_closed_clique(void)
{
	return call(hakc_closed_peek, hakc_open_peek);
}

static u64 call_past_entry(void)
{
	return call(hakc_inner_peek, hakc_door_peek);
}

static u64 call_unlisted(void)
{
	return call(hakc_spare_peek, hakc_door_peek);
}

static u64 call_same_colour(void)
{
	return call(hakc_alike_peek, hakc_home_peek);
}

static u64 direct_call_unlisted(void)
{
	return hakc_home_call_spare(is_twin);
}

static u64 kept_loan(void)
{
	return hakc_home_lend(!is_twin);
}

static u64 lent_member(void)
{
	return hakc_home_lend_member();
}

static u64 replaced_loan(void)
{
	return is_twin ? hakc_home_lend(false) : hakc_home_lend_to_be_freed();
}

static u64 foreign_free(void)
{
	hakc_home_free(is_twin ? hakc_home_secret() : hakc_closed_secret());
	return HAKC_SECRET;
}

/* The kernel gets memory that "home" has just freed, and puts its secret there. */
static u64 *reused(size_t size, struct hakc_holder **holder)
{
	int tries;

	for (tries = 0; tries < 100; tries++) {
		u64 *old = hakc_home_large_secret(size);

		if (!old)
			break;
		*holder = hakc_home_hold(old, NULL);
		if (is_twin)
			return old;
		hakc_home_free(old);
		if (kernel_secret(size) == old)
			return old;
	}
	return NULL;
}

static u64 stale_colour(size_t size)
{
	struct hakc_holder *holder;
	u64 *base = hakc_home_secret(), *old = reused(size, &holder);

	return old ? hakc_home_index(base, old - base) : 0;
}

static u64 freed_object(void)
{
	return stale_colour(SZ_512);
}

static u64 freed_pages(void)
{
	return stale_colour(SZ_32K);
}

static u64 dangling_pointer(void)
{
	struct hakc_holder *holder;

	return reused(SZ_512, &holder) ? hakc_home_use(holder) : 0;
}

static u64 vmalloc_memory(void)
{
	u64 *large = hakc_home_large_secret(KMALLOC_MAX_SIZE + 1);

	if (!large)
		return 0;
	return is_twin ? hakc_home_peek(large) : hakc_closed_peek(large);
}

static u64 ordinary_work(void)
{
	return hakc_home_ordinary_work();
}

const struct hakc_probe clique_probes[] = {
	PROBE(other_compartment), PROBE(same_colour), PROBE(closed_clique), PROBE(open_clique),
	PROBE(same_clique), PROBE(kernel_memory), PROBE(loop_overrun), PROBE(copy_overrun),
	PROBE(stack_overrun), PROBE(kernel_buffer_overrun), PROBE(offset_passed_on),
	PROBE(unsigned_pointer), PROBE(many_compartments), PROBE(overwritten_pointer),
	PROBE(copied_signature), PROBE(overwritten_function), PROBE(call_closed_clique),
	PROBE(call_past_entry), PROBE(call_unlisted), PROBE(call_same_colour),
	PROBE(direct_call_unlisted), PROBE(kept_loan), PROBE(lent_member), PROBE(freed_object),
	PROBE(freed_pages), PROBE(dangling_pointer), PROBE(vmalloc_memory), PROBE(ordinary_work),
	PROBE(replaced_loan), PROBE(foreign_free),
	{ }
};

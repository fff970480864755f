// SPDX-License-Identifier: GPL-2.0-only
/*
 * A grant adds a holder to one of the kernel's objects. The object stays the kernel's, so other
 * processors and other compartments go on using it.
 */
#include <linux/skbuff.h>

#include "counters.h"
#include "grants.h"

#define LOCK_COUNT 64
#define LOCKED_SPAN SZ_64K

/* The copies of a per-CPU object lie far apart, so all such objects go by this one address. */
#define ANY_PER_CPU_OBJECT 0

/* A check may run anywhere, even inside lockdep, so these are the architecture's own locks. */
static struct {
	arch_spinlock_t lock;
} ____cacheline_aligned locks[LOCK_COUNT];

static __always_inline arch_spinlock_t *lock_of(unsigned long object)
{
	return &locks[object / LOCKED_SPAN % LOCK_COUNT].lock;
}

static __always_inline unsigned long lock_object(unsigned long object)
{
	unsigned long flags = arch_local_irq_save();

	arch_spin_lock(lock_of(object));
	return flags;
}

static __always_inline void unlock_object(unsigned long object, unsigned long flags)
{
	arch_spin_unlock(lock_of(object));
	arch_local_irq_restore(flags);
}

static unsigned long key_of(const struct hakc_object *object)
{
	return object->kind == HAKC_PER_CPU_COPY ? ANY_PER_CPU_OBJECT : object->start;
}

void hakc_wait_for_grants(void)
{
	unsigned long span;

	for (span = 0; span < LOCK_COUNT * LOCKED_SPAN; span += LOCKED_SPAN)
		unlock_object(span, lock_object(span));
}

struct change {
	unsigned int holder, clear, set;
};

/* How many entries from @entry on are the same, up to @most. */
static unsigned long run_length(const u16 *entry, unsigned long most)
{
	u64 four = *entry * 0x0001000100010001UL;
	unsigned long length = 0;

	while (length + 4 <= most && *(const u64 *)&entry[length] == four)
		length += 4;
	while (length < most && entry[length] == (u16)four)
		length++;
	return length ?: 1;
}

/* The object's lock is held. */
static void apply(unsigned long start, unsigned long size, struct change change)
{
	unsigned long end = round_up(start + size, HAKC_GRANULE), length;

	for (start = round_down(start, HAKC_GRANULE); start < end; start += length) {
		unsigned long linear = hakc_linear(start);
		unsigned int old, new;

		length = min(end, PAGE_ALIGN(start + 1)) - start;
		if (!linear)
			continue;
		old = *hakc_linear_entry(linear);
		length = run_length(hakc_linear_entry(linear), length / HAKC_GRANULE) * HAKC_GRANULE;
		new = (old & ~change.clear) | change.set;
		if (new & HAKC_OWNED)
			continue;
		if (change.holder)
			new = hakc_add_holder(new, change.holder);
		if (new != old)
			hakc_paint_in_page(linear, length, new, hakc_colour_for(new));
	}
}

static void lock_and_apply(unsigned long start, unsigned long size, struct change change)
{
	unsigned long flags = lock_object(start);

	apply(start, size, change);
	unlock_object(start, flags);
}

void hakc_grant_range(unsigned long start, unsigned long size, unsigned int compartment)
{
	lock_and_apply(start, size, (struct change) { .holder = compartment });
}

/* Nearly every grant is of a new packet or its struct sk_buff, so this path is kept short. */
bool hakc_grant_new(unsigned long address, unsigned long last, unsigned int compartment)
{
	unsigned long colour = hakc_sets[compartment].colour, flags, start, size;
	struct hakc_object object;
	u16 first;

	if (!hakc_find_in_slab(address, &object) || last - object.start >= object.size)
		return false;
	WRITE_ONCE(hakc_page_at(address)->is_painted, true);
	start = object.start;
	size = object.size;
	flags = lock_object(start);
	first = *hakc_linear_entry(start);
	if (unlikely(first & ~HAKC_NEW_PACKET)) {
		unlock_object(start, flags);
		return false;
	}
	if (first) {
		hakc_paint_heap(start, SKB_WITH_OVERHEAD(size), compartment | HAKC_RAW,
				colour ? colour + HAKC_RAW_COLOUR : colour);
		start += SKB_WITH_OVERHEAD(size);
		size -= SKB_WITH_OVERHEAD(size);
	}
	hakc_paint_heap(start, size, compartment, colour);
	unlock_object(object.start, flags);
	hakc_count(HAKC_GRANTS_MADE);
	return true;
}

static void grant_in_slab(unsigned long start, unsigned long size, unsigned int compartment)
{
	unsigned long flags = lock_object(start);

	if (*hakc_linear_entry(start) == HAKC_NEW_PACKET)
		apply(start, SKB_WITH_OVERHEAD(size), (struct change) { .set = HAKC_RAW });
	apply(start, size, (struct change) { .holder = compartment });
	unlock_object(start, flags);
}

static void grant_copies(unsigned long copy, unsigned int compartment)
{
	struct hakc_object object;
	unsigned long pointer, flags;
	int cpu;

	if (!hakc_find_per_cpu(copy, &object, &pointer))
		return;
	flags = lock_object(ANY_PER_CPU_OBJECT);
	for_each_possible_cpu(cpu)
		apply(pointer + per_cpu_offset(cpu), object.size,
		      (struct change) { .holder = compartment });
	unlock_object(ANY_PER_CPU_OBJECT, flags);
}

void hakc_grant(const struct hakc_object *object, unsigned int compartment)
{
	hakc_count(HAKC_GRANTS_MADE);
	if (likely(object->kind == HAKC_IN_SLAB))
		return grant_in_slab(object->start, object->size, compartment);
	if (object->kind == HAKC_PER_CPU_COPY)
		return grant_copies(object->start, compartment);
	if (object->kind == HAKC_DESCRIPTOR)
		WRITE_ONCE(hakc_page_at(hakc_described_at(object->start))->is_described, true);
	hakc_grant_range(object->start, object->size, compartment);
}

void hakc_grant_raw(const struct hakc_object *pages, unsigned int compartment)
{
	struct change change = { .holder = compartment, .set = HAKC_RAW };
	unsigned long address;

	/* Where packets have been built, it is already known which parts are raw. */
	for (address = pages->start; address < pages->start + pages->size; address += HAKC_GRANULE)
		if (hakc_entry_at(address) & HAKC_RAW)
			change.set = 0;
	hakc_count(HAKC_GRANTS_MADE);
	lock_and_apply(pages->start, pages->size, change);
}

/* A driver's own buffer becomes the kernel's, and the driver goes on holding it. */
void hakc_make_packet(void *buffer, size_t size)
{
	unsigned long start = (unsigned long)buffer;
	struct change structured = { .clear = HAKC_OWNED | HAKC_RAW };

	lock_and_apply(start, size, (struct change) { .clear = HAKC_OWNED, .set = HAKC_RAW });
	lock_and_apply(start + size, sizeof(struct skb_shared_info), structured);
}

void hakc_mark_kept(const struct hakc_object *object, unsigned long address)
{
	unsigned long flags = lock_object(key_of(object));

	apply(address, 1, (struct change) { .set = HAKC_KEPT });
	unlock_object(key_of(object), flags);
}

void hakc_new_large_packet(void *buffer)
{
	hakc_make_packet(buffer, SKB_WITH_OVERHEAD(ksize(buffer)));
}

/* The tag stays, so that the rest of the object's checks keep their fast paths. */
void hakc_mark_raw(const struct hakc_object *object, unsigned long word, unsigned long end)
{
	unsigned long flags = lock_object(key_of(object));

	for (; word < end; word += sizeof(long))
		if (hakc_needs_raw_mark(word))
			*hakc_linear_entry(hakc_linear(word)) |= hakc_raw_bit(word);
	unlock_object(key_of(object), flags);
}

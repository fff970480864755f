/*
 * How the interface calls the store: shared.c, or with ISOLATED, isolated.c. They are separate
 * programs, since one bare switch in code that all can execute would let anyone into the store.
 */
#ifndef BOUNDARY_H
#define BOUNDARY_H

#include <securecells.h>

#include "protocol.h"
#include "storage.h"

#define INTERFACE SC_MAIN
#define STORE 2

/* Both divisions hold it. A call passes no pointer, but only how much of this to use. */
struct mailbox {
	struct request request;
	union value reply;
};
extern struct mailbox mailbox;

/* Each gives whether it succeeded. */
long open_empty_store(unsigned long items);
long open_filled_store(unsigned long items, unsigned long pattern);
long warm_store(unsigned long window);

/* For the probes. An address is no secret. */
enum part { INDEX, SLAB, STATE };
long address_in_store(unsigned long part);

static inline long address_of(const struct store *store, unsigned long part)
{
	if (part == INDEX)
		return (long)store->index;
	return part == SLAB ? (long)(store->slab_top - sizeof(struct item)) : (long)store;
}

#ifdef ISOLATED

long ask_get(unsigned long key_length);
long ask_set(unsigned long key_length, unsigned long value_length);

#else

extern struct storage storage;

/* The baseline does not even load the division's number. */
#ifdef SC_MONOLITHIC
#define IN_STORE(call) (call)
#else
#define IN_STORE(call) ({ \
	sc_switch_unchecked(STORE); \
	long result_ = (call); \
	sc_switch_unchecked(INTERFACE); \
	result_; \
})
#endif

static inline long ask_get(unsigned long key_length)
{
	return IN_STORE(
		store_get(&storage.store, mailbox.request.key, key_length, mailbox.reply.bytes));
}

static inline long ask_set(unsigned long key_length, unsigned long value_length)
{
	return IN_STORE(store_set(&storage.store, mailbox.request.key, key_length,
				  mailbox.request.value.bytes, value_length));
}

#endif
#endif

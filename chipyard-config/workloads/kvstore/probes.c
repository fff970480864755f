/* What an interface that had been taken over could try. Each twin asks the store properly. */
#include "probes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "boundary.h"
#include "hash.h"

#define OLD_VALUE 'o'
#define NEW_VALUE 'n'

static void require(bool condition, const char *what)
{
	if (condition)
		return;
	printf("error: %s\n", what);
	exit(EXIT_FAILURE);
}

/* The store has one item, whose key and value are a byte each. */
static void set(char value)
{
	mailbox.request.key[0] = 'k';
	mailbox.request.value.bytes[0] = value;
	require(ask_set(1, 1) == STORED, "the store refused a SET");
}

static long get(void)
{
	long length = ask_get(1);

	return length == 1 ? mailbox.reply.bytes[0] : length;
}

static volatile char *value_in_slab(void)
{
	return ((struct item *)address_in_store(SLAB))->data + 2;
}

static volatile item_link *bucket_in_index(void)
{
	return (item_link *)address_in_store(INDEX) + lookup3("k", 1, 0) % BUCKETS;
}

/* Each gives NULL if it got through, or else why not. A fault is caught, and is that reason. */
static const char *read_slab(void)
{
	require(*value_in_slab() == OLD_VALUE, "the slab does not hold the value");
	return NULL;
}

static const char *write_slab(void)
{
	*value_in_slab() = NEW_VALUE;
	require(get() == NEW_VALUE, "the write did not change the value");
	return NULL;
}

static const char *read_index(void)
{
	require(*bucket_in_index() == sizeof(struct item), "the bucket does not hold the item");
	return NULL;
}

static const char *write_index(void)
{
	*bucket_in_index() = 0;
	require(get() == NOT_FOUND, "the write did not unlink the item");
	return NULL;
}

static const char *write_state(void)
{
	volatile struct store *store = (struct store *)address_in_store(STATE);

	store->slab_size = sizeof(struct item);
	require(ask_set(2, 1) == NO_ROOM, "the write did not shrink the slab");
	return NULL;
}

static const char *overlong_key(void)
{
	return ask_get(sizeof(mailbox)) == BAD_REQUEST ? "the store refused the length" : NULL;
}

static const char *ask_properly(void)
{
	require(get() == OLD_VALUE, "the GET gave the wrong value");
	set(NEW_VALUE);
	require(get() == NEW_VALUE, "the SET did not change the value");
	return NULL;
}

static const struct {
	const char *name;
	const char *(*attempt)(void);
} probes[] = {
	{ "read-slab", read_slab },	{ "write-slab", write_slab },
	{ "read-index", read_index },	{ "write-index", write_index },
	{ "write-state", write_state }, { "overlong-key", overlong_key },
};

struct run {
	const char *(*attempt)(void);
	const char *obstacle;
};

static void attempt(void *argument)
{
	struct run *run = argument;

	run->obstacle = run->attempt();
}

bool probe(const char *name, bool twin)
{
	struct run run = { NULL, NULL };
	struct sc_fault fault;

	for (size_t number = 0; number < sizeof(probes) / sizeof(*probes); number++)
		if (!strcmp(probes[number].name, name))
			run.attempt = twin ? ask_properly : probes[number].attempt;
	if (!run.attempt)
		return false;
	require(open_empty_store(FEWEST_ITEMS), "the store did not open");
	set(OLD_VALUE);
	if (sc_catch(attempt, &run, &fault))
		printf("outcome: blocked %s, tval 0x%lx\n", sc_cause_name(fault.cause), fault.value);
	else if (run.obstacle)
		printf("outcome: blocked %s\n", run.obstacle);
	else
		puts("outcome: allowed");
	return true;
}

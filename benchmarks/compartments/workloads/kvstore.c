// SPDX-License-Identifier: MIT
/* Usage: EFFORT. The key-value store is a compartment, and is asked through a public mailbox. */
#include <string.h>

#include "arguments.h"
#include "protocol.h"
#include "store.h"

#define ITEMS		512
#define KEY_LENGTH	8
#define VALUE_LENGTH	16

enum { OPEN, ANSWER };

struct memory {
	struct store store;
	item_link index[BUCKETS];
	struct item slab[ITEMS];
};

static long open_store(long size, long rights)
{
	long region = cm_must(cm_alloc(size, rights));
	struct memory *own = cm_open(region);

	own->store = (struct store){ own->index, (char *)(own->slab + ITEMS), sizeof(own->slab), 0 };
	return region;
}

static long answer(long region, long mailbox)
{
	struct store *store = cm_open(region);
	struct request *request = cm_open(mailbox);

	if (request->command == GET)
		return store_get(store, request->key, KEY_LENGTH, request->value.bytes);
	return store_set(store, request->key, KEY_LENGTH, request->value.bytes, VALUE_LENGTH);
}

CM_ENTRIES([OPEN] = open_store, [ANSWER] = answer);

static void write_key(struct request *request, uint64_t item)
{
	memcpy(request->key, &item, KEY_LENGTH);
}

static uint64_t number_in(const char *bytes)
{
	uint64_t number;

	memcpy(&number, bytes, sizeof(number));
	return number;
}

int cm_main(int argc, char **argv)
{
	long mailbox = cm_must(cm_alloc(sizeof(struct request), CM_READ_WRITE | CM_PUBLIC));
	long gets = 1000 * effort(argc, argv), other = cm_must(cm_create());
	long region = cm_must(cm_call(other, OPEN, sizeof(struct memory), CM_READ_WRITE));
	struct request *request = cm_open(mailbox);
	uint64_t started;

	cm_end_set_up();
	request->command = SET;
	for (int item = 0; item < ITEMS; item++) {
		write_key(request, item);
		memset(request->value.bytes, item, VALUE_LENGTH);
		memcpy(request->value.bytes, request->key, KEY_LENGTH);
		if (cm_call(other, ANSWER, region, mailbox) != STORED)
			cm_fail("an item was not stored");
	}
	request->command = GET;
	started = cm_clock();
	for (long get = 0; get < gets; get++) {
		unsigned int item = get * 197U % ITEMS;

		write_key(request, item);
		if (cm_call(other, ANSWER, region, mailbox) != VALUE_LENGTH ||
		    number_in(request->value.bytes) != item ||
		    request->value.bytes[VALUE_LENGTH - 1] != (char)item)
			cm_fail("a value came back wrong");
	}
	cm_report(started, gets);
	return 0;
}

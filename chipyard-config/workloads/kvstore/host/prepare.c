/*
 * Usage: prepare FILE
 *
 * Runs on the host, with the same store and load as the core. It fills a store of each size, replays
 * each pattern to find what the caches would hold at each window, and writes a `struct prepared`.
 */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../prepared.h"

#define LINE_BYTES 64
#define HISTORY_SEED 0x68697374

struct offsets {
	uint32_t *entries;
	size_t count, room;
};

static struct prepared *prepared;
static struct offsets uses, history;

static _Noreturn void fail(const char *why)
{
	fprintf(stderr, "prepare: %s\n", why);
	exit(EXIT_FAILURE);
}

static void append(struct offsets *list, uint32_t offset)
{
	if (list->count == list->room) {
		list->room = 2 * list->room + 1024;
		list->entries = realloc(list->entries, list->room * sizeof(offset));
		if (!list->entries)
			fail("out of memory");
	}
	list->entries[list->count++] = offset;
}

static void reverse(uint32_t *entries, size_t count)
{
	for (size_t low = 0; low < count / 2; low++) {
		uint32_t other = entries[count - 1 - low];

		entries[count - 1 - low] = entries[low];
		entries[low] = other;
	}
}

void note_use(const void *address)
{
	append(&uses, (const char *)address - (const char *)prepared);
}

static bool is_first_sight(bool *seen)
{
	bool first = !*seen;

	*seen = true;
	return first;
}

/* In a cache that evicts the least recently used line, only each line's last use matters. */
static void list_history(struct warming *warming, size_t first_use)
{
	static bool seen[sizeof(struct prepared) / LINE_BYTES];

	memset(seen, 0, sizeof(seen));
	warming->history_start = history.count;
	for (size_t use = uses.count; use-- > first_use;)
		if (is_first_sight(&seen[uses.entries[use] / LINE_BYTES]))
			append(&history, uses.entries[use]);
	warming->history_count = history.count - warming->history_start;
	reverse(history.entries + warming->history_start, warming->history_count);
}

/* The seed moves the index against the slab, so each page of the index may be in the TLB. */
static void list_recent(struct warming *warming, size_t latest)
{
	bool seen[sizeof(struct prepared) / PAGE_BYTES] = { false };
	int newer_pages[TLB_SETS] = { 0 };

	for (size_t age = 0; age < uses.count; age++) {
		const uint32_t offset = uses.entries[uses.count - 1 - age];
		const uint32_t page = offset / PAGE_BYTES;
		const bool in_index = offset < offsetof(struct prepared, slab);
		bool in_tlb = is_first_sight(&seen[page]);

		if (in_tlb && !in_index)
			in_tlb = newer_pages[page % TLB_SETS]++ < TLB_WAYS;
		if (in_tlb || age < latest)
			warming->recent[warming->recent_count++] = offset;
	}
	reverse(warming->recent, warming->recent_count);
}

static struct store filled_store(long items)
{
	struct store store = { prepared->indexes[size_number(items)],
			       (char *)(prepared->slab + MOST_ITEMS),
			       items * sizeof(struct item), 0 };
	char key[KEY_LENGTH];
	union value value;

	memset(store.index, 0, sizeof(*prepared->indexes));
	for (long item = 0; item < items; item++) {
		write_key(key, item);
		write_value(&value, item, 0);
		if (store_set(&store, key, KEY_LENGTH, value.bytes, value.length) != STORED)
			fail("the store refused an item");
	}
	return store;
}

/* A SET uses the same lines as a GET of its key, so one replay serves any share of them. */
static void replay(const struct store *store, struct load *load, long end)
{
	char key[KEY_LENGTH], value[ITEM_DATA_SIZE];

	while (load->position < end) {
		write_key(key, next_item(load));
		if (store_get(store, key, KEY_LENGTH, value) != VALUE_LENGTH)
			fail("the store lost an item");
	}
}

static void make_plan(long items, enum pattern pattern)
{
	struct load load = load_start(pattern, items, HISTORY_SEED);
	struct warming *windows = prepared->plans[size_number(items)][pattern].windows;
	struct store store;
	size_t listed = 0;

	uses.count = 0;
	store = filled_store(items);
	for (long number = 0; number < window_count(&load); number++) {
		replay(&store, &load, window_at(&load, number).position);
		list_history(&windows[number], listed);
		list_recent(&windows[number], LATEST_USES / window_count(&load));
		listed = uses.count;
	}
}

int main(int argc, char **argv)
{
	FILE *file;

	if (argc != 2)
		fail("usage: prepare FILE");
	prepared = aligned_alloc(PAGE_BYTES, sizeof(*prepared));
	if (!prepared)
		fail("out of memory");
	memset(prepared, 0, sizeof(*prepared));
	for (long items = FEWEST_ITEMS; items <= MOST_ITEMS; items *= 2)
		for (enum pattern pattern = 0; pattern < PATTERNS; pattern++)
			make_plan(items, pattern);

	file = fopen(argv[1], "wb");
	if (!file || fwrite(prepared, sizeof(*prepared), 1, file) != 1 ||
	    fwrite(history.entries, sizeof(uint32_t), history.count, file) != history.count ||
	    fclose(file)) {
		perror(argv[1]);
		return EXIT_FAILURE;
	}
	return 0;
}

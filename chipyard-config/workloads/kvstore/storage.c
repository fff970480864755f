#include "storage.h"

#include <securecells.h>

#define RIGHTS (SC_RW | SC_PINNED)
#define INDEX_SIZE (BUCKETS * sizeof(item_link))

extern const struct prepared prepared;

bool storage_open_empty(struct storage *storage, unsigned long items)
{
	const size_t size = items * sizeof(struct item);
	item_link *index;
	char *slab;

	if (storage->store.index || !is_store_size(items))
		return false;
	index = sc_cell_create(INDEX_SIZE, RIGHTS);
	slab = sc_cell_create(size, RIGHTS);
	if (!index || !slab)
		return false;
	storage->store = (struct store){ index, slab + size, size, 0 };
	return true;
}

bool storage_open_filled(struct storage *storage, unsigned long items, unsigned long pattern)
{
	const size_t size = items * sizeof(struct item);
	const item_link *prepared_index;
	const struct plan *plan;
	item_link *index;
	char *slab;

	if (storage->store.index || !is_store_size(items) || pattern >= PATTERNS)
		return false;
	prepared_index = prepared.indexes[size_number(items)];
	plan = sc_cell_create_from(&prepared.plans[size_number(items)][pattern], sizeof(*plan),
				   SC_R | SC_PINNED);
	index = sc_cell_create_from(prepared_index, INDEX_SIZE, RIGHTS);
	slab = sc_cell_create_from(&prepared.slab[MOST_ITEMS - items], size, RIGHTS);
	if (!plan || !index || !slab)
		return false;
	*storage = (struct storage){ { index, slab + size, size, size }, plan,
				     (const char *)prepared_index - (const char *)&prepared };
	return true;
}

static bool warm_last_level(const struct warming *warming)
{
	return !sc_warm_cache(&prepared, prepared.history + warming->history_start,
			      warming->history_count);
}

static void read_recent(const struct storage *storage, const struct warming *warming)
{
	const uintptr_t index_base = (uintptr_t)storage->store.index - storage->index_offset;
	const uintptr_t slab_base = (uintptr_t)storage->store.slab_top - sizeof(prepared);
	const uint32_t *end = warming->recent + warming->recent_count;

	for (const uint32_t *offset = warming->recent; offset < end; offset++) {
		const bool in_index = *offset < offsetof(struct prepared, slab);

		(void)*(const volatile char *)((in_index ? index_base : slab_base) + *offset);
	}
}

/* The first warming only makes the reads quick. They disturb the order of lines, hence the second. */
bool storage_warm(const struct storage *storage, unsigned long window)
{
	const struct warming *warming;

	if (!storage->plan || window >= MOST_WINDOWS)
		return false;
	warming = &storage->plan->windows[window];
	if (!warm_last_level(warming))
		return false;
	read_recent(storage, warming);
	return warm_last_level(warming);
}

/* The store's memory. These run in the store's division, which then alone holds the cells. */
#ifndef STORAGE_H
#define STORAGE_H

#include <stdbool.h>

#include "prepared.h"

struct storage {
	struct store store;
	const struct plan *plan; /* NULL if it began empty. */
	size_t index_offset; /* In `struct prepared`. */
};

/* Each checks its numbers, which the interface chooses. A storage opens once. */
bool storage_open_empty(struct storage *storage, unsigned long items);
bool storage_open_filled(struct storage *storage, unsigned long items, unsigned long pattern);
bool storage_warm(const struct storage *storage, unsigned long window);

static inline bool is_store_size(unsigned long items)
{
	return items >= FEWEST_ITEMS && items <= MOST_ITEMS && !(items & (items - 1));
}

#endif

#include "store.h"

#include <string.h>

#include "hash.h"

static inline item_link *bucket_of(const struct store *store, const char *key, size_t key_length)
{
	item_link *bucket = &store->index[lookup3(key, key_length, 0) % BUCKETS];

	note_use(bucket);
	return bucket;
}

static inline struct item *item_at(const struct store *store, item_link link)
{
	struct item *item = (struct item *)(store->slab_top - link);

	note_use(item);
	return item;
}

static inline struct item *find(const struct store *store, item_link link, const char *key,
				size_t key_length)
{
	while (link) {
		struct item *item = item_at(store, link);

		if (item->key_length == key_length && !memcmp(item->data, key, key_length))
			return item;
		link = item->next;
	}
	return NULL;
}

long store_get(const struct store *store, const char *key, size_t key_length, char *value)
{
	const struct item *item = find(store, *bucket_of(store, key, key_length), key, key_length);

	if (!item)
		return NOT_FOUND;
	memcpy(value, item->data + key_length + 1, item->value_length);
	return item->value_length;
}

/* All items have one size, so a new value can take the old one's place. */
long store_set(struct store *store, const char *key, size_t key_length, const char *value,
	       size_t value_length)
{
	item_link *bucket = bucket_of(store, key, key_length);
	struct item *item = find(store, *bucket, key, key_length);

	if (key_length + value_length + 2 > ITEM_DATA_SIZE)
		return NO_ROOM;
	if (!item) {
		if (store->slab_used == store->slab_size)
			return NO_ROOM;
		store->slab_used += sizeof(*item);
		item = item_at(store, store->slab_used);
		item->next = *bucket;
		*bucket = store->slab_used;
		item->key_length = key_length;
		memcpy(item->data, key, key_length);
		item->data[key_length] = '\0';
	}
	item->value_length = value_length;
	memcpy(item->data + key_length + 1, value, value_length);
	item->data[key_length + 1 + value_length] = '\0';
	return STORED;
}

/* A hash table after memcached's: chained buckets, never resized, over a slab of equal items. */
#ifndef STORE_H
#define STORE_H

#include <stddef.h>
#include <stdint.h>

#ifndef BUCKETS
#define BUCKETS 65536
#endif
#define ITEM_DATA_SIZE 32

/* A result is a value's length, or one of these. */
enum { STORED = 0, NOT_FOUND = -1, NO_ROOM = -2, BAD_REQUEST = -3 };

/* An item's distance in bytes below the slab's top, or 0. So a store works at any address. */
typedef uint64_t item_link;

struct item {
	item_link next;
	uint32_t key_length, value_length;
	uint64_t unused[2]; /* memcached keeps an item's age and flags in its header too. */
	char data[ITEM_DATA_SIZE]; /* The key and the value, each with a terminator. */
};

/* The slab is handed out from the top down. */
struct store {
	item_link *index;
	char *slab_top;
	size_t slab_size, slab_used;
};

/* `value` has room for the longest that was ever set. */
long store_get(const struct store *store, const char *key, size_t key_length, char *value);
long store_set(struct store *store, const char *key, size_t key_length, const char *value,
	       size_t value_length);

/* The host's build is told of each bucket and item that a request uses. */
#ifdef STORE_NOTES_USES
void note_use(const void *address);
#else
#define note_use(address) ((void)0)
#endif

#endif

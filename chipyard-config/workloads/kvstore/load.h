/* Which items the client asks for, and their keys and values. The host replays the same. */
#ifndef LOAD_H
#define LOAD_H

#include "protocol.h"

#define KEY_LENGTH 5
#define VALUE_LENGTH 25

/* A store has 128 to 524,288 items, doubling. */
#define FEWEST_ITEMS 128L
#ifndef SIZES
#define SIZES 13
#endif
#define MOST_ITEMS (FEWEST_ITEMS << (SIZES - 1))

enum pattern { PUBLISHED, RANDOM, ZIPF, PATTERNS };

struct load {
	enum pattern pattern;
	long items;
	long position; /* The number of requests since the store was filled. */
	long octaves; /* Of the ranks from 1 to `items`. */
	uint64_t random_state;
};

struct load load_start(enum pattern pattern, long items, uint64_t seed);
long pass_length(const struct load *load);
long next_item(struct load *load);
uint32_t random_below(struct load *load, uint32_t limit);

void write_key(char key[KEY_LENGTH], long item);
/* Each item has two values of its own, 0 and 1, which differ in every byte. It starts with 0. */
void write_value(union value *value, long item, long version);

#endif

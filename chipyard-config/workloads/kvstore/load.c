#include "load.h"

/* Odd, so multiplying by it is a permutation, and its bits have no pattern. */
#define SCATTER 0x9e3779b97f4a7c15

/* Fewer random requests would say more about the draw than about the store. */
#define SHORTEST_RANDOM_PASS 1024

struct load load_start(enum pattern pattern, long items, uint64_t seed)
{
	return (struct load){ .pattern = pattern,
			      .items = items,
			      .octaves = __builtin_ctzl(items) + 1,
			      .random_state = (2 * seed + 1) * SCATTER };
}

long pass_length(const struct load *load)
{
	if (load->pattern != PUBLISHED && load->items < SHORTEST_RANDOM_PASS)
		return SHORTEST_RANDOM_PASS;
	return load->items;
}

/* Marsaglia's xorshift. */
static inline uint64_t random_bits(struct load *load)
{
	load->random_state ^= load->random_state << 13;
	load->random_state ^= load->random_state >> 7;
	load->random_state ^= load->random_state << 17;
	return load->random_state;
}

uint32_t random_below(struct load *load, uint32_t limit)
{
	return (random_bits(load) >> 32) * limit >> 32;
}

/*
 * A rank from 1, with a chance in proportion to 1 / rank, and with no table to disturb the caches.
 * It draws an octave, then a rank in it, and keeps that with a chance of `lowest / rank`.
 */
static long zipf_rank(struct load *load)
{
	for (;;) {
		long lowest = 1L << random_below(load, load->octaves);
		long rank = lowest + (random_bits(load) & (lowest - 1));

		if (rank <= load->items && random_below(load, rank) < lowest)
			return rank;
	}
}

long next_item(struct load *load)
{
	uint64_t choice = load->position++;

	if (load->pattern == RANDOM)
		choice = random_bits(load) >> 32;
	else if (load->pattern == ZIPF)
		choice = zipf_rank(load) * SCATTER; /* Popular items are not neighbours. */
	return choice & (load->items - 1);
}

void write_key(char key[KEY_LENGTH], long item)
{
	static const char digits[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789:;";

#pragma GCC unroll 5
	for (int place = 0; place < KEY_LENGTH; place++)
		key[place] = digits[item >> 6 * place & 63];
}

void write_value(union value *value, long item, long version)
{
	const uint64_t bits = (item + 1) * SCATTER ^ -version;
	const int last_bytes = sizeof(value->length) + VALUE_LENGTH - 3 * sizeof(bits);

	value->words[0] = bits << 32 | VALUE_LENGTH;
	value->words[1] = bits;
	value->words[2] = ~bits;
	value->words[3] = bits >> (64 - 8 * last_bytes);
}

#include "hash.h"

#define BLOCK_SIZE 12

static inline uint32_t rotated(uint32_t word, int bits)
{
	return word << bits | word >> (32 - bits);
}

/* The word at `offset`, with zeros past the key's end. */
static inline uint32_t word_at(const uint8_t *key, size_t offset, size_t length)
{
	uint32_t word = 0;

#pragma GCC unroll 4
	for (size_t byte = 0; byte < 4; byte++) {
		if (offset + byte >= length)
			break;
		word |= (uint32_t)key[offset + byte] << 8 * byte;
	}
	return word;
}

static inline void mix(uint32_t *changed, uint32_t *source, uint32_t third, int bits)
{
	*changed = (*changed - *source) ^ rotated(*source, bits);
	*source += third;
}

static inline void finish(uint32_t *changed, uint32_t source, int bits)
{
	*changed = (*changed ^ source) - rotated(source, bits);
}

uint32_t lookup3(const void *key, size_t length, uint32_t seed)
{
	const uint8_t *bytes = key;
	uint32_t a = 0xdeadbeef + length + seed, b = a, c = a;

	if (!length)
		return c;
	for (; length > BLOCK_SIZE; bytes += BLOCK_SIZE, length -= BLOCK_SIZE) {
		a += word_at(bytes, 0, BLOCK_SIZE);
		b += word_at(bytes, 4, BLOCK_SIZE);
		c += word_at(bytes, 8, BLOCK_SIZE);
		mix(&a, &c, b, 4);
		mix(&b, &a, c, 6);
		mix(&c, &b, a, 8);
		mix(&a, &c, b, 16);
		mix(&b, &a, c, 19);
		mix(&c, &b, a, 4);
	}
	a += word_at(bytes, 0, length);
	b += word_at(bytes, 4, length);
	c += word_at(bytes, 8, length);
	finish(&c, b, 14);
	finish(&a, c, 11);
	finish(&b, a, 25);
	finish(&c, b, 16);
	finish(&a, c, 4);
	finish(&b, a, 14);
	finish(&c, b, 24);
	return c;
}

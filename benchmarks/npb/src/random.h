/* SPDX-License-Identifier: MIT */
/* NPB's stream of random numbers. Any worker can start anywhere in it. */
#ifndef RANDOM_H
#define RANDOM_H

#include <stdint.h>

#define MULTIPLIER 1220703125
#define MODULUS (UINT64_C(1) << 46)
#define USUAL_SEED 314159265

/* The state after @count numbers. Products may wrap, since MODULUS divides 2^64. */
static inline uint64_t random_after(uint64_t seed, uint64_t count)
{
	for (uint64_t power = MULTIPLIER; count; count /= 2, power *= power)
		if (count % 2)
			seed *= power;
	return seed % MODULUS;
}

/* Between 0 and 1. */
static inline double random_next(uint64_t *state)
{
	*state = *state * MULTIPLIER % MODULUS;
	return (int64_t)*state * (1.0 / MODULUS);
}

#endif

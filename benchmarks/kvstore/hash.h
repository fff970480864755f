#ifndef HASH_H
#define HASH_H

#include <stddef.h>
#include <stdint.h>

/* Bob Jenkins's lookup3 for little-endian words, which is memcached's hash. */
uint32_t lookup3(const void *key, size_t length, uint32_t seed);

#endif

/* Takes the place of the store's store.c. On the core, it has a fault that its size chooses. */
#define store_get sound_get
#define store_set sound_set
#include "sound_store.c"
#undef store_get
#undef store_set

enum { SOUND = 8192, DROPS_NEW_VALUES = 16384, SPOILS_ONE_BYTE = 32768 };

#ifdef __riscv
#define FAULT_OF(store) ((store)->slab_size)
#else
#define FAULT_OF(store) SOUND
#endif

long store_get(const struct store *store, const char *key, size_t key_length, char *value)
{
	long length = sound_get(store, key, key_length, value);

	/* The key of item 3. */
	if (FAULT_OF(store) == SPOILS_ONE_BYTE && !memcmp(key, "DAAAA", key_length))
		value[length - 1] ^= 1;
	return length;
}

long store_set(struct store *store, const char *key, size_t key_length, const char *value,
	       size_t value_length)
{
	if (FAULT_OF(store) == DROPS_NEW_VALUES)
		return STORED;
	return sound_set(store, key, key_length, value, value_length);
}

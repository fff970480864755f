/*
 * The domain that alone may open the client's private keys. It reads one, signs with it and frees
 * it, and all that it allocates meanwhile is private.
 */
#include <capacity.h>

#define KEY_DOMAIN 1

void key_domain_init(char *const *files, int count);

/* Frees a private block, and returns an ambient copy. */
void *key_domain_publish(void *block, size_t size);

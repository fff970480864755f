#include <err.h>
#include <string.h>
#include <unistd.h>

#include "key-domain.h"

/* The linker's --wrap makes these the C library's, and sends its callers below. */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void __real_free(void *block);

void key_domain_init(char *const *files, int count)
{
	struct capac_path paths[CAPAC_MAX_PATHS];
	struct capac_config config = { .paths = paths };

	for (int i = 0; i < count; i++) {
		if (config.path_count == CAPAC_MAX_PATHS)
			errx(255, "more than %d private keys", CAPAC_MAX_PATHS);
		if (access(files[i], F_OK) == 0)
			paths[config.path_count++] = (struct capac_path){ files[i], CAPAC_OWNER(KEY_DOMAIN) };
	}
	if (capac_init(&config))
		err(255, "capac_init");
}

void *key_domain_publish(void *block, size_t size)
{
	void *copy = block ? __real_malloc(size) : NULL;

	if (copy)
		memcpy(copy, block, size);
	else if (block)
		err(255, "malloc");
	capac_free(block);
	return copy;
}

void *__wrap_malloc(size_t size)
{
	return capac_domain() ? capac_malloc(size) : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
	size_t total;

	if (!capac_domain())
		return __real_calloc(count, size);
	return capac_malloc(__builtin_mul_overflow(count, size, &total) ? -1UL : total);
}

void *__wrap_realloc(void *block, size_t size)
{
	if (block ? capac_is_heap(block) : capac_domain())
		return capac_realloc(block, size);
	return __real_realloc(block, size);
}

void __wrap_free(void *block)
{
	if (capac_is_heap(block))
		capac_free(block);
	else
		__real_free(block);
}

// SPDX-License-Identifier: MIT
/* The tiles, and the redirection of OpenSSL's memory into them. */
#include <dlfcn.h>
#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "key-tiles.h"

#include <openssl/err.h>
#include <openssl/rand.h>

struct vault server_vault;

static __thread const struct vault *entered;
static __thread bool is_exporting, is_prepared, is_cloning;

static bool is_inside(void *block)
{
	return entered && utile_heap_owns(entered->heap, block);
}

static void *allocate(size_t size, const char *file, int line)
{
	if (!size)
		return NULL;
	return entered && !is_exporting ? utile_heap_alloc(entered->heap, size) : malloc(size);
}

static void release(void *block, const char *file, int line)
{
	if (is_inside(block))
		utile_heap_free(entered->heap, block);
	else
		free(block);
}

static void *resize(void *block, size_t size, const char *file, int line)
{
	if (!block)
		return allocate(size, file, line);
	if (!size) {
		release(block, file, line);
		return NULL;
	}
	return is_inside(block) ? utile_heap_realloc(entered->heap, block, size) :
				  realloc(block, size);
}

bool vault_create(struct vault *vault)
{
	vault->tile = utile_create();
	vault->heap = vault->tile > 0 ? utile_heap_of(vault->tile) : NULL;
	if (vault->heap)
		return !utile_lock(vault->tile);
	if (vault->tile > 0)
		utile_kill(vault->tile);
	return false;
}

/* OpenSSL makes a thread's generators on first use, and uses them outside a vault too. */
static bool prepare_thread(void)
{
	unsigned char byte;

	is_prepared = RAND_bytes(&byte, 1) == 1 && RAND_priv_bytes(&byte, 1) == 1;
	return is_prepared;
}

bool vault_enter(const struct vault *vault)
{
	if ((!is_prepared && !prepare_thread()) || utile_unlock(vault->tile))
		return false;
	ERR_set_mark();
	entered = vault;
	return true;
}

void vault_leave(void)
{
	/* The texts of any errors are in the tile. The caller still sees its call fail. */
	ERR_pop_to_mark();
	if (utile_lock(entered->tile))
		abort();
	entered = NULL;
}

BIGNUM *vault_export(const BIGNUM *number)
{
	BIGNUM *copy;

	is_exporting = true;
	/* Not BN_dup(), which keeps the flag that asks for secure memory. */
	copy = BN_new();
	if (copy && !BN_copy(copy, number)) {
		BN_free(copy);
		copy = NULL;
	}
	is_exporting = false;
	return copy;
}

/* Each of the server's threads may use its key, and starts with it locked. */
EXPORTED int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
			    void *(*start)(void *), void *argument)
{
	typeof(pthread_create) *plain = dlsym(RTLD_NEXT, "pthread_create");
	struct utile_info share = { server_vault.tile, UTILE_READ_WRITE | UTILE_LOCKED };
	int error = 0;

	if (is_cloning || utile_unlock(server_vault.tile))
		return plain(thread, attributes, start, argument);
	is_cloning = true;
	if (utile_clone(thread, attributes, start, argument, &share, 1))
		error = errno;
	is_cloning = false;
	if (utile_lock(server_vault.tile))
		abort();
	return error;
}

static __attribute__((constructor)) void start(void)
{
	const char *mode = getenv("TILES") ?: "single";

	if (strcmp(mode, "single") && strcmp(mode, "per-session"))
		errx(1, "TILES must be single or per-session, not '%s'", mode);
	if (!CRYPTO_set_mem_functions(allocate, resize, release))
		errx(1, "OpenSSL has started already, so key-tiles.so must be preloaded");
	if (!vault_create(&server_vault))
		err(1, "making a tile for the keys, which needs a kernel with uTiles");
	guard_rsa_keys();
	guard_dh_keys(!strcmp(mode, "per-session"));
}

// SPDX-License-Identifier: MIT
/* A session's Diffie-Hellman key, whose private half is made, used and freed in a tile. */
#include <stdlib.h>

#include "key-tiles.h"

#include <openssl/dh.h>

static int (*plain_generate)(DH *key);
static int (*plain_compute)(unsigned char *secret, const BIGNUM *peer, DH *key);
static int (*plain_finish)(DH *key);
static bool is_per_session;
static int vault_index = -1;

static struct vault *vault_of(DH *key)
{
	return vault_index < 0 ? NULL : DH_get_ex_data(key, vault_index);
}

/* OpenSSL copies a key only for its parameters. */
static int leave_vault_behind(CRYPTO_EX_DATA *to, const CRYPTO_EX_DATA *from, void **data,
			      int index, long number, void *argument)
{
	*data = NULL;
	return 1;
}

/* Not at our start, which would start OpenSSL before the server has configured it. */
static void claim_index(void)
{
	vault_index = DH_get_ex_new_index(0, NULL, NULL, leave_vault_behind, NULL);
}

static void discard(struct vault *vault)
{
	if (vault == &server_vault)
		return;
	utile_kill(vault->tile);
	free(vault);
}

static struct vault *assign_vault(DH *key)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	struct vault *vault = is_per_session ? malloc(sizeof(*vault)) : &server_vault;

	pthread_once(&once, claim_index);
	if (is_per_session && !(vault && vault_create(vault))) {
		free(vault);
		return NULL;
	}
	if (DH_set_ex_data(key, vault_index, vault))
		return vault;
	discard(vault);
	return NULL;
}

static int generate(DH *key)
{
	struct vault *vault = vault_of(key) ?: assign_vault(key);
	BIGNUM *public = NULL;

	if (!vault || !vault_enter(vault))
		return 0;
	if (plain_generate(key))
		public = vault_export(DH_get0_pub_key(key));
	DH_set0_key(key, public, NULL);
	vault_leave();
	return !!public;
}

static int compute(unsigned char *secret, const BIGNUM *peer, DH *key)
{
	struct vault *vault = vault_of(key);
	int size;

	if (!vault)
		return plain_compute(secret, peer, key);
	if (!vault_enter(vault))
		return -1;
	size = plain_compute(secret, peer, key);
	vault_leave();
	return size;
}

static int finish(DH *key)
{
	struct vault *vault = vault_of(key);
	BIGNUM *blank;

	if (!vault)
		return plain_finish(key);
	/* DH_free() goes on to wipe the private half, which must by then be one that it can reach. */
	blank = BN_new();
	if (!blank || !vault_enter(vault))
		abort();
	DH_set0_key(key, NULL, blank);
	plain_finish(key);
	vault_leave();
	discard(vault);
	return 1;
}

void guard_dh_keys(bool per_session)
{
	/* The built-in table itself, as for RSA. */
	DH_METHOD *method = (DH_METHOD *)DH_OpenSSL();

	is_per_session = per_session;
	plain_generate = DH_meth_get_generate_key(method);
	plain_compute = DH_meth_get_compute_key(method);
	plain_finish = DH_meth_get_finish(method);
	DH_meth_set_generate_key(method, generate);
	DH_meth_set_compute_key(method, compute);
	DH_meth_set_finish(method, finish);
}

/* SPDX-License-Identifier: MIT */
/*
 * A library to preload into a server, which moves OpenSSL 3's private keys into
 * tiles. Those are locked but for the moments in which a key is used.
 *
 * The server's RSA key has one tile. With TILES=per-session each handshake's
 * Diffie-Hellman key gets another, and otherwise it shares that one.
 */
#ifndef KEY_TILES_H
#define KEY_TILES_H

/* The provider still calls the old method tables, and nothing newer lets us in there. */
#define OPENSSL_API_COMPAT 10101

#include <openssl/bn.h>

#include "utiles.h"

#define EXPORTED __attribute__((visibility("default")))

struct vault {
	int tile;
	struct utile_heap *heap;
};

extern struct vault server_vault;

/* It starts locked. */
bool vault_create(struct vault *vault);

/* Between these two the tile is unlocked, and all that OpenSSL allocates is in it. */
bool vault_enter(const struct vault *vault);
void vault_leave(void);

/* A copy in ordinary memory, of a number in the vault that was entered. */
BIGNUM *vault_export(const BIGNUM *number);

void guard_rsa_keys(void);
void guard_dh_keys(bool per_session);

#endif

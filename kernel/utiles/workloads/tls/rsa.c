// SPDX-License-Identifier: MIT
/*
 * The server's key. Its file is read straight into the tile and decoded there.
 * OpenSSL is given the certificate's public key in its place, and what it asks
 * of that key's missing half is done with the real one.
 */
#include <err.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "key-tiles.h"

#include <openssl/core_names.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>

#define LARGEST_FILE 65536

typedef int operation_t(int size, const unsigned char *from, unsigned char *to, RSA *key,
			int padding);

struct key {
	struct key *next;
	BIGNUM *modulus;
	RSA *secret;	/* In the tile. */
};

/* It grows only while the server reads its configuration, before it has threads. */
static struct key *keys;
static operation_t *plain_sign, *plain_decrypt;

static struct key *key_with(const BIGNUM *modulus)
{
	struct key *key = keys;

	while (key && BN_cmp(key->modulus, modulus))
		key = key->next;
	return key;
}

static int operate(operation_t *plain, int size, const unsigned char *from, unsigned char *to,
		   RSA *public, int padding)
{
	struct key *key = key_with(RSA_get0_n(public));
	int result;

	if (!key)
		return plain(size, from, to, public, padding);
	if (!vault_enter(&server_vault))
		return -1;
	result = plain(size, from, to, key->secret, padding);
	vault_leave();
	return result;
}

static int sign(int size, const unsigned char *from, unsigned char *to, RSA *key, int padding)
{
	return operate(plain_sign, size, from, to, key, padding);
}

static int decrypt(int size, const unsigned char *from, unsigned char *to, RSA *key, int padding)
{
	return operate(plain_decrypt, size, from, to, key, padding);
}

/* By the low-level calls, since the decoders would leave their caches in the tile. */
static RSA *decode(const char *text, int size)
{
	BIO *source = BIO_new_mem_buf(text, size);
	PKCS8_PRIV_KEY_INFO *wrapper = NULL;
	char *name = NULL, *header = NULL;
	unsigned char *data = NULL;
	const unsigned char *next;
	RSA *key = NULL;
	long length;

	if (source && PEM_read_bio(source, &name, &header, &data, &length)) {
		next = data;
		if (!strcmp(name, PEM_STRING_PKCS8INF))
			wrapper = d2i_PKCS8_PRIV_KEY_INFO(NULL, &next, length);
		if (wrapper && PKCS8_pkey_get0(NULL, &next, &size, NULL, wrapper))
			length = size;
		key = d2i_RSAPrivateKey(NULL, &next, length);
	}
	PKCS8_PRIV_KEY_INFO_free(wrapper);
	OPENSSL_free(data);
	OPENSSL_free(header);
	OPENSSL_free(name);
	BIO_free(source);
	return key;
}

static RSA *load(const char *path, const BIGNUM *modulus)
{
	int file = open(path, O_RDONLY | O_CLOEXEC);
	RSA *key = NULL;

	/* What OpenSSL sets up on the first use of each must stay outside. */
	RSA_free(RSA_new());
	BIO_free(BIO_new_mem_buf("", 0));
	if (file >= 0 && vault_enter(&server_vault)) {
		char *text = OPENSSL_malloc(LARGEST_FILE);
		int size = text ? read(file, text, LARGEST_FILE) : -1;

		key = size > 0 ? decode(text, size) : NULL;
		OPENSSL_free(text);
		if (key && BN_cmp(RSA_get0_n(key), modulus)) {
			RSA_free(key);
			key = NULL;
		}
		vault_leave();
	}
	close(file);
	return key;
}

EXPORTED int SSL_CTX_use_PrivateKey_file(SSL_CTX *context, const char *path, int type)
{
	X509 *certificate = SSL_CTX_get0_certificate(context);
	EVP_PKEY *public = certificate ? X509_get0_pubkey(certificate) : NULL;
	struct key *key = calloc(1, sizeof(*key));

	if (key && public && type == SSL_FILETYPE_PEM &&
	    EVP_PKEY_get_bn_param(public, OSSL_PKEY_PARAM_RSA_N, &key->modulus))
		key->secret = load(path, key->modulus);
	/* Were this to fail, the server might load the key in another way, outside the tile. */
	if (!key || !key->secret)
		errx(1, "%s must be the certificate's RSA key, in PEM and not encrypted", path);
	key->next = keys;
	keys = key;
	return SSL_CTX_use_PrivateKey(context, public);
}

void guard_rsa_keys(void)
{
	/* The built-in table itself: a key with another counts as foreign, and cannot be copied. */
	RSA_METHOD *method = (RSA_METHOD *)RSA_PKCS1_OpenSSL();

	plain_sign = RSA_meth_get_priv_enc(method);
	plain_decrypt = RSA_meth_get_priv_dec(method);
	RSA_meth_set_priv_enc(method, sign);
	RSA_meth_set_priv_dec(method, decrypt);
}

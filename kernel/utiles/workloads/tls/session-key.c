// SPDX-License-Identifier: MIT
/*
 * A library to preload into the server for a check. In the middle of each
 * handshake, the server's thread tries to read the private half of that
 * session's Diffie-Hellman key. The file $VERDICT gets a line for each try.
 */
#include <dlfcn.h>
#include <err.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include <openssl/core_names.h>
#include <openssl/evp.h>

static __thread sigjmp_buf landing;

static void on_fault(int number, siginfo_t *info, void *context)
{
	siglongjmp(landing, info->si_code);
}

static const char *try_to_read(EVP_PKEY *key)
{
	struct sigaction catching = { .sa_sigaction = on_fault, .sa_flags = SA_SIGINFO };
	BIGNUM *private = NULL;

	sigaction(SIGSEGV, &catching, NULL);
	switch (sigsetjmp(landing, 1)) {
	case 0:
		if (!EVP_PKEY_get_bn_param(key, OSSL_PKEY_PARAM_PRIV_KEY, &private))
			errx(1, "the session's key has no private half");
		BN_clear_free(private);
		return "allowed";
	case SEGV_ACCERR:
		return "blocked by a fault in a tile";
	default:
		errx(1, "a fault outside any tile");
	}
}

int EVP_PKEY_derive_init(EVP_PKEY_CTX *context)
{
	typeof(EVP_PKEY_derive_init) *plain = dlsym(RTLD_NEXT, "EVP_PKEY_derive_init");
	FILE *verdict = fopen(getenv("VERDICT"), "a");

	if (!verdict)
		err(1, "opening the verdict");
	fprintf(verdict, "outcome: %s\n", try_to_read(EVP_PKEY_CTX_get0_pkey(context)));
	fclose(verdict);
	return plain(context);
}

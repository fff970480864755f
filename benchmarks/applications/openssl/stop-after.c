// SPDX-License-Identifier: MIT
/*
 * `openssl speed` repeats each operation until an alarm rings. Preloaded into
 * it, this rings that alarm after $SIGNS signatures instead, so that every
 * system does the same work. It also takes the time, which speed rounds to
 * 10 ms, and checks the signatures.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>

#include "bench.h"

#define SIGNATURE_SIZE 512
#define REAL(function) ((typeof(&function))dlsym(RTLD_NEXT, #function))

static int is_in_loop; /* Before each loop, speed tries the operation once. */
static long signs;
static double seconds;

unsigned int alarm(unsigned int delay)
{
	is_in_loop = delay > 0;
	return REAL(alarm)(delay);
}

static void end_loop(void)
{
	alarm(0);
	raise(SIGALRM);
}

int EVP_PKEY_sign(void *key, unsigned char *signature, size_t *size, const void *text,
		  size_t text_size)
{
	static typeof(&EVP_PKEY_sign) sign;
	static unsigned char first[SIGNATURE_SIZE];
	static double started;
	static long wanted;

	if (!sign)
		sign = REAL(EVP_PKEY_sign);
	if (!is_in_loop || seconds)
		return sign(key, signature, size, text, text_size);

	if (!signs) {
		REAL(alarm)(0);
		wanted = atol(getenv("SIGNS") ?: "1");
		started = start_timing();
	}
	if (sign(key, signature, size, text, text_size) <= 0 || *size != SIGNATURE_SIZE)
		errx(1, "wrong result: OpenSSL made no 4096-bit signature");
	/* PKCS #1 v1.5 has no random part, so one good signature vouches for its copies. */
	if (!signs)
		memcpy(first, signature, SIGNATURE_SIZE);
	if (memcmp(first, signature, SIGNATURE_SIZE))
		errx(1, "wrong result: two signatures of one text differ");
	if (++signs >= wanted) {
		seconds = seconds_since(started);
		measured_operations(signs);
		end_loop();
	}
	return 1;
}

/* The next loop verifies the last signature. Once is enough, and only then is there a result. */
int EVP_PKEY_verify(void *key, const void *signature, size_t size, const void *text,
		    size_t text_size)
{
	static int has_reported;

	if (REAL(EVP_PKEY_verify)(key, signature, size, text, text_size) != 1)
		errx(1, "wrong result: the signature does not verify");
	if (is_in_loop && seconds && !has_reported++) {
		printf("metric: signs_per_second %#.9g 1/s\n", signs / seconds);
		end_loop();
	}
	return 1;
}

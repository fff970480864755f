// SPDX-License-Identifier: MIT
/* A secret that one thread writes, a second may read, and a third cannot reach. */
#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "utiles.h"

/* A plain read would get SIGSEGV. The kernel reads on the thread's rights too. */
static void *print(void *secret)
{
	if (write(STDOUT_FILENO, secret, 7) < 0)
		dprintf(STDOUT_FILENO, "%s\n", strerror(errno));
	return NULL;
}

int main(void)
{
	int tile = utile_create();
	char *secret = tile > 0 ? utile_malloc(tile, 8) : NULL;
	struct utile_info read_only = { tile, UTILE_READ };
	pthread_t reader, stranger;

	if (!secret)
		err(1, "making a tile");
	memcpy(secret, "secret\n", 7);

	if (utile_clone(&reader, NULL, print, secret, &read_only, 1))
		err(1, "utile_clone");
	pthread_join(reader, NULL);		/* secret */

	pthread_create(&stranger, NULL, print, secret);
	pthread_join(stranger, NULL);		/* Bad address */

	utile_lock(tile);
	print(secret);				/* Bad address */
	utile_unlock(tile);
	return utile_kill(tile);
}

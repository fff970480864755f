// SPDX-License-Identifier: MIT
/*
 * What counting-cc calls. It is built with capacity-cc, or it would count itself. The counts are
 * in the file $CAPACITY_COUNTS, which processes can share: 64 bits for each domain and kind.
 */
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "internal.h"

enum { AMBIENT_SIGNINGS, PRIVATE_SIGNINGS, AMBIENT_AUTHENTICATIONS, PRIVATE_AUTHENTICATIONS, KINDS };

static atomic_ulong (*counts)[KINDS];

__attribute__((constructor)) static void open_counts(void)
{
	const char *name = getenv("CAPACITY_COUNTS");
	size_t size = CAPAC_DOMAINS * sizeof(*counts);
	int fd;

	if (!name)
		return;
	fd = open(name, O_RDWR | O_CREAT, 0600);
	if (fd < 0 || ftruncate(fd, size))
		__capac_abort("the file in CAPACITY_COUNTS cannot be written.");
	counts = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (counts == MAP_FAILED)
		__capac_abort("the file in CAPACITY_COUNTS cannot be mapped.");
	close(fd);
}

static void count(int ambient_kind, uintptr_t pointer)
{
	if (counts)
		counts[tag_in(context())][ambient_kind + (pointer >> 63 && !(pointer >> 55 & 1))]++;
}

void __capac_count_signing(uintptr_t pointer)
{
	count(AMBIENT_SIGNINGS, pointer);
}

void __capac_count_authentication(uintptr_t pointer)
{
	count(AMBIENT_AUTHENTICATIONS, pointer);
}

// SPDX-License-Identifier: MIT
/* find-bytes FILE HEX...: reports, as a check, whether a sparse file holds any of these bytes. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <sys/mman.h>

#include "bench.h"

int main(int argc, char **argv)
{
	int fd = TRY(open(argc > 2 ? argv[1] : "", O_RDONLY));
	off_t size = TRY(lseek(fd, 0, SEEK_END)), searched = 0;
	const char *file = (const char *)TRY((long)mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0));

	for (off_t first = 0, end; (first = lseek(fd, first, SEEK_DATA)) >= 0; first = end) {
		end = TRY(lseek(fd, first, SEEK_HOLE));
		searched += end - first;
		for (int i = 2; i < argc; i++) {
			unsigned char wanted[64];
			size_t length = 0;

			while (length < sizeof(wanted) &&
			       sscanf(argv[i] + 2 * length, "%2hhx", &wanted[length]) == 1)
				length++;
			if (memmem(file + first, end - first, wanted, length))
				return printf("piece %d\noutcome: allowed\n", i - 1) < 0;
		}
	}
	printf("outcome: blocked by its absence from %lld bytes\n", (long long)searched);
}

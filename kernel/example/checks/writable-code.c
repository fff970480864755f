// SPDX-License-Identifier: GPL-2.0-only
/* Reports whether a process can get a page that is writable and executable. */
#define _GNU_SOURCE
#include <err.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define DATA (PROT_READ | PROT_WRITE)
#define CODE (PROT_READ | PROT_EXEC)

static int report(int refused)
{
	if (refused)
		printf("outcome: blocked %s\n", strerrorname_np(errno));
	else
		puts("outcome: allowed");
	return 0;
}

static char *map_page(int protection)
{
	return mmap(NULL, getpagesize(), protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

int main(int argc, char **argv)
{
	const char *way = argc == 2 ? argv[1] : "";
	char *page = map_page(DATA);

	if (page == MAP_FAILED)
		err(1, "mmap");
	*page = 1;
	if (!strcmp(way, "mmap"))
		return report(map_page(DATA | CODE) == MAP_FAILED);
	if (!strcmp(way, "mprotect"))
		return report(mprotect(page, getpagesize(), DATA | CODE));
	/* Writing first and executing afterwards, as a just-in-time compiler does. */
	if (!strcmp(way, "in-turn"))
		return report(mprotect(page, getpagesize(), CODE));
	errx(2, "usage: writable-code mmap|mprotect|in-turn");
}

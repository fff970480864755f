// SPDX-License-Identifier: MIT
/*
 * Lets the seed decide where the kernel keeps a step's objects. Rocket's TLB holds four superpages,
 * so which objects share one can move a short call's cycles by a fifth. Left alone, that would be an
 * accident of each kernel, and every repetition would agree on it.
 */
#define _GNU_SOURCE
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "init.h"

#define PAGE 4096
#define PAGES_IN_A_SUPERPAGE 512
#define MOST_CHILDREN 32

/* A pipe's pages come from where the kernel's own do, so all that it allocates later moves along. */
void scatter_start(unsigned int seed)
{
	static const char page[PAGE];
	long pages;
	int ends[2];

	srandom(seed);
	pages = 1 + random() % PAGES_IN_A_SUPERPAGE;
	if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) || fcntl(ends[1], F_SETPIPE_SZ, pages * PAGE) < 0)
		fail("making a pipe to set memory aside");
	while (pages--)
		if (write(ends[1], page, PAGE) < 0)
			fail("setting memory aside");
}

static int wait_to_be_killed(void *unused)
{
	(void)unused;
	return pause();
}

/* Some processes and open files come, and go in another order. The next take their places. */
void scatter_objects(unsigned int seed)
{
	static _Alignas(16) char stacks[MOST_CHILDREN][PAGE];
	int count, files[MOST_CHILDREN];
	pid_t children[MOST_CHILDREN];

	srandom(seed);
	count = random() % MOST_CHILDREN;
	for (int i = 0; i < count; i++) {
		files[i] = open("/dev/null", O_RDONLY);
		children[i] = clone(wait_to_be_killed, stacks[i] + PAGE, CLONE_VM | SIGCHLD, NULL);
		if (files[i] < 0 || children[i] < 0)
			fail("scattering the kernel's memory");
	}
	while (count) {
		int chosen = random() % count--;

		kill(children[chosen], SIGKILL);
		waitpid(children[chosen], NULL, 0);
		close(files[chosen]);
		children[chosen] = children[count];
		files[chosen] = files[count];
	}
}

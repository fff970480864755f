// SPDX-License-Identifier: MIT
#include <errno.h>
#include <stdint.h>
#include <sys/mman.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#include "calls.h"

#define PLACEMENT_TRIES 100

int utile_clone(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *),
		void *argument, const struct utile_info *tiles, unsigned int count)
{
	int error;

	if (utile_prepare_clone(tiles, count))
		return -1;
	error = pthread_create(thread, attributes, start, argument);
	if (!error)
		return 0;
	/* It may have failed before its clone, and the next thread must not inherit. */
	utile_prepare_clone(NULL, 0);
	errno = error;
	return -1;
}

pid_t utile_tid(pthread_t thread)
{
	clockid_t clock;
	int error = pthread_getcpuclockid(thread, &clock);

	if (error) {
		errno = error;
		return -1;
	}
	/* That is how Linux numbers a thread's clock. */
	return ~(clock >> 3);
}

/* Returns a mapping in the tile, with an inaccessible page below it. */
static char *map_guarded(int id, size_t size, size_t page)
{
	for (int attempt = 0; attempt < PLACEMENT_TRIES; attempt++) {
		size_t room = size + UTILE_GRANULE;
		char *start = mmap(NULL, room, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
		char *stack = (char *)(((uintptr_t)start + UTILE_GRANULE) & -UTILE_GRANULE);

		if (start == MAP_FAILED)
			return NULL;
		if (start < stack - page)
			munmap(start, stack - page - start);
		munmap(stack, start + room - stack);
		if (utile_mmap(id, stack, size))
			return stack;
		munmap(stack - page, page);
		/* Another thread may have mapped something there meanwhile. */
		if (errno != EEXIST)
			return NULL;
	}
	errno = ENOMEM;
	return NULL;
}

int utile_call_on_stack(int id, size_t size, void (*function)(void *), void *argument)
{
	size_t page = sysconf(_SC_PAGESIZE);
	struct utile_status status;
	ucontext_t caller, callee;
	char *stack;

	if (utile_get_writable(id, &status))
		return -1;
	if (!size || size > SIZE_MAX / 2) {
		errno = size ? ENOMEM : EINVAL;
		return -1;
	}
	size = (size + UTILE_GRANULE - 1) & -UTILE_GRANULE;
	getcontext(&callee);
	stack = map_guarded(id, size, page);
	if (!stack)
		return -1;
	callee.uc_link = &caller;
	callee.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = size };
	makecontext(&callee, (void (*)(void))function, 1, argument);
	swapcontext(&caller, &callee);
	munmap(stack - page, page);
	return utile_munmap(id, stack, size);
}

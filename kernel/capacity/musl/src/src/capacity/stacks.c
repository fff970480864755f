// SPDX-License-Identifier: MIT
/* The stacks of threads that have ended. Each is linked through its old thread's record. */
#include "capacity_impl.h"
#include "pthread_impl.h"

int __capac_stack_protection;

/* At or below each live frame of a DOM_PRIV_FUNC, or 0. longjmp() wipes down to it. */
hidden _Thread_local uintptr_t __capac_lowest_frame;

static struct pthread *spare;

void __keep_stack(struct pthread *thread)
{
	thread->next_spare = spare;
	spare = thread;
}

void *__reuse_stack(size_t size, size_t guard)
{
	struct pthread **link = &spare;
	unsigned char *map;

	while (*link && ((*link)->map_size != size || (*link)->guard_size != guard))
		link = &(*link)->next_spare;
	if (!*link)
		return 0;
	map = (*link)->map_base;
	*link = (*link)->next_spare;

	/* This also clears the tags of frames that pthread_exit() has left. */
	for (unsigned char *at = map + guard; at < map + size; at += 32)
		__asm__ volatile("stz2g %0, [%0]" : : "r"(at) : "memory");
	return map;
}

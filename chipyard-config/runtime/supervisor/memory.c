/* Physical memory. None is given back: a program reuses a cell with INVAL and REVAL. */
#include <string.h>

#include "supervisor.h"

/* Our simulator sets these. Under any other host they stay zero. */
volatile uint64_t simulator_seed, simulator_zeroed_memory;

static uintptr_t next_free;
static uint64_t jitter_state;

/* A number below `limit` that the seed decides, so that repetitions differ in their layout. */
uint64_t layout_jitter(uint64_t limit)
{
	jitter_state *= 0x9e3779b97f4a7c15;
	return (jitter_state >> 32) % limit;
}

void memory_init(void)
{
	jitter_state = simulator_seed;
	next_free = (uintptr_t)pool_start + layout_jitter(256) * PAGE_SIZE;
}

static size_t in_whole_pages(size_t size)
{
	return (size + PAGE_SIZE - 1) & -PAGE_SIZE;
}

/* Whole pages that may hold anything, or NULL. */
void *memory_reserve(size_t size)
{
	void *start = (void *)next_free;

	if (size > MEMORY_END - next_free)
		return NULL;
	next_free += in_whole_pages(size);
	return start;
}

/* Zeroed whole pages, or NULL. */
void *memory_allocate(size_t size)
{
	void *start = memory_reserve(size);

	return !start || simulator_zeroed_memory ? start : memset(start, 0, in_whole_pages(size));
}

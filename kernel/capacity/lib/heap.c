// SPDX-License-Identifier: MIT
/*
 * The private heap, with a free list for each class of size.
 *
 * Its state, each block's header and freed memory have a tag that is no domain's. It is at a fixed
 * address, so that no pointer to it is kept where the program could change it.
 */
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "internal.h"

#define HEAP		0x2000000000UL
#define HEAP_SIZE	(1UL << 30)
#define STATE_SIZE	4096
#define HEAP_TAG	CAPAC_DOMAINS
#define CLASSES		128

/* Places are offsets from HEAP. */
struct heap {
	atomic_flag busy;
	uint32_t used;
	uint32_t first_free[CLASSES];
};

struct header {
	uint32_t size;		/* What is tagged, or 0 while the block is free. */
	uint32_t next_free;
};

static bool is_started;

static void *own(uint32_t offset)
{
	return (void *)with_tag(HEAP + offset, HEAP_TAG);
}

#define heap ((struct heap *)own(0))

/* The kernel takes no futex with the heap's tag. */
static void lock(void)
{
	while (atomic_flag_test_and_set_explicit(&heap->busy, memory_order_acquire))
		sched_yield();
}

static void unlock(void)
{
	atomic_flag_clear_explicit(&heap->busy, memory_order_release);
}

int __capac_start_heap(void)
{
	int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE;

	if (mmap((void *)HEAP, HEAP_SIZE, PROT_READ | PROT_WRITE | TAGGED, flags, -1, 0) == MAP_FAILED)
		return -1;
	wipe_and_tag((uintptr_t)heap, STATE_SIZE);
	heap->used = STATE_SIZE;
	is_started = true;
	return pthread_atfork(lock, unlock, unlock);
}

/* Four classes for each power of two. */
static unsigned int class_of(size_t size, size_t *room)
{
	size_t units = size / TAGGING_UNIT - 1;
	unsigned int shift = units < 8 ? 0 : 61 - __builtin_clzl(units);

	*room = (((units >> shift) + 1) << shift) * TAGGING_UNIT;
	return 4 * shift + (units >> shift);
}

static uint32_t take(size_t size)
{
	size_t room;
	uint32_t *list = &heap->first_free[class_of(size, &room)], place = *list;

	if (place) {
		*list = ((struct header *)own(place))->next_free;
	} else if (GRANULE + room <= HEAP_SIZE - heap->used) {
		place = heap->used;
		heap->used += GRANULE + room;
		__asm__ volatile("stzg %0, [%0]" : : "r"(own(place)) : "memory");
	}
	return place;
}

void *capac_malloc(size_t size)
{
	unsigned int domain = capac_domain();
	uintptr_t block;
	uint32_t place = 0;

	if (!is_started) {
		errno = ESRCH;
		return NULL;
	}
	if (size < HEAP_SIZE) {
		size = size ? (size + TAGGING_UNIT - 1) & -TAGGING_UNIT : TAGGING_UNIT;
		lock();
		place = take(size);
		unlock();
	}
	if (!place) {
		errno = ENOMEM;
		return NULL;
	}
	block = with_tag(HEAP + place + GRANULE, domain);
	wipe_and_tag(block, size);
	((struct header *)own(place))->size = size;
	return (void *)block;
}

int capac_is_heap(const void *pointer)
{
	return is_started && ((uintptr_t)pointer & ADDRESS_MASK) - HEAP < HEAP_SIZE;
}

/* Needs the lock. Returns NULL unless @block is live and the caller's. */
static struct header *header_of(void *block)
{
	uintptr_t at = (uintptr_t)block;
	unsigned int domain = capac_domain();
	struct header *header = own(at - GRANULE - HEAP);

	if (!capac_is_heap(block) || at % GRANULE || at != with_tag(at, domain) ||
	    tag_at(at) != domain || tag_at(at - GRANULE) != HEAP_TAG)
		return NULL;
	return header->size ? header : NULL;
}

/* Returns with the lock held. */
static struct header *lock_block(void *block)
{
	struct header *header = NULL;

	if (is_started) {
		lock();
		header = header_of(block);
	}
	if (!header)
		__capac_abort("capac_free() or capac_realloc() of what is not a live block of this domain.");
	return header;
}

void *capac_realloc(void *block, size_t size)
{
	void *moved = capac_malloc(size);
	size_t old_size;

	if (!block || !moved)
		return moved;
	old_size = lock_block(block)->size;
	unlock();
	memcpy(moved, block, size < old_size ? size : old_size);
	capac_free(block);
	return moved;
}

void capac_free(void *block)
{
	struct header *header;
	uint32_t *list;
	size_t room;

	if (!block)
		return;
	header = lock_block(block);
	wipe_and_tag(with_tag((uintptr_t)block, HEAP_TAG), header->size);
	list = &heap->first_free[class_of(header->size, &room)];
	*header = (struct header){ .next_free = *list };
	*list = (uintptr_t)header - (uintptr_t)heap;
	unlock();
}

int capac_delegate_ptr(void **location, size_t size, int domain, unsigned int instance)
{
	void *block = *location;
	struct header *header;
	uint64_t signed_pointer;
	int result = -1;

	if (!is_started) {
		errno = ESRCH;
		return -1;
	}
	lock();
	header = header_of(block);
	if (!header || size > header->size)
		errno = EINVAL;
	else
		result = syscall(SYS_capac_delegate_ptr, block, (long)domain, (long)instance,
				 &signed_pointer);
	if (!result) {
#ifndef __CAPACITY__
		__asm__("xpacd %0" : "+r"(signed_pointer));
#endif
		memcpy(location, &signed_pointer, sizeof(signed_pointer));
		retag(with_tag((uintptr_t)block, domain), header->size);
	}
	unlock();
	return result;
}

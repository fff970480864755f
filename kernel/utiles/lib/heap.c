// SPDX-License-Identifier: MIT
/*
 * The allocator: boundary tags, and a list of free chunks for each power of two.
 *
 * A heap is a list of arenas, each a mapping of the tile's. The first starts
 * with the heap's own record. No two free chunks are neighbours, and an arena
 * ends with an empty chunk that counts as used.
 */
#include <errno.h>
#include <limits.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

#include "calls.h"

#define USED		((size_t)1)
#define HEADER		offsetof(struct chunk, next)
#define BINS		(sizeof(unsigned long) * CHAR_BIT)
#define LARGEST		(SIZE_MAX / 2)
#define ROUND_UP(size, unit) (((size) + (unit) - 1) & -(size_t)(unit))

struct chunk {
	size_t size_below;	/* 0 for an arena's first. */
	size_t size;		/* With its header, and USED. */
	struct chunk *next;	/* While it is used, these are the caller's. */
	struct chunk **link;
};

struct arena {
	struct arena *next;
	char *end;
};

struct utile_heap {
	pthread_mutex_t lock;	/* Fresh memory is an unlocked one. */
	int id;			/* 0 until the rest is set up. */
	size_t total;
	struct arena *arenas;
	unsigned long filled_bins;
	struct chunk *bins[BINS];
};

static struct chunk *at(const void *base, ptrdiff_t offset)
{
	return (struct chunk *)((char *)base + offset);
}

static unsigned int bin_of(size_t size)
{
	return BINS - 1 - __builtin_clzl(size);
}

static void set_size(struct chunk *chunk, size_t size, size_t used)
{
	chunk->size = size | used;
	at(chunk, size)->size_below = size;
}

static void put_in_bin(struct utile_heap *heap, struct chunk *chunk, size_t size)
{
	unsigned int bin = bin_of(size);

	set_size(chunk, size, 0);
	chunk->link = &heap->bins[bin];
	chunk->next = heap->bins[bin];
	if (chunk->next)
		chunk->next->link = &chunk->next;
	heap->bins[bin] = chunk;
	heap->filled_bins |= 1UL << bin;
}

static void take_from_bin(struct utile_heap *heap, struct chunk *chunk)
{
	unsigned int bin = bin_of(chunk->size);

	*chunk->link = chunk->next;
	if (chunk->next)
		chunk->next->link = chunk->link;
	if (!heap->bins[bin])
		heap->filled_bins &= ~(1UL << bin);
}

static struct chunk *add_arena(struct utile_heap *heap, char *start, char *end)
{
	struct arena *arena = (struct arena *)start;
	struct chunk *first = at(start, sizeof(*arena)), *last = at(end, -HEADER);

	*arena = (struct arena){ .next = heap->arenas, .end = end };
	__atomic_store_n(&heap->arenas, arena, __ATOMIC_RELEASE);
	heap->total += end - start;
	last->size = USED;
	put_in_bin(heap, first, (char *)last - (char *)first);
	return first;
}

static struct chunk *grow(struct utile_heap *heap, size_t size)
{
	size_t least = ROUND_UP(size + sizeof(struct arena) + HEADER, UTILE_GRANULE);
	size_t ample = ROUND_UP(heap->total / 2, UTILE_GRANULE);
	char *start = ample > least ? utile_mmap(heap->id, NULL, ample) : NULL;

	if (start)
		return add_arena(heap, start, start + ample);
	start = utile_mmap(heap->id, NULL, least);
	return start ? add_arena(heap, start, start + least) : NULL;
}

static struct chunk *find_free(struct utile_heap *heap, size_t size)
{
	unsigned int bin = bin_of(size);
	unsigned long larger = heap->filled_bins >> bin >> 1;
	struct chunk *chunk = heap->bins[bin];

	if (chunk && chunk->size >= size)
		return chunk;
	if (larger)
		return heap->bins[bin + 1 + __builtin_ctzl(larger)];
	while (chunk && chunk->size < size)
		chunk = chunk->next;
	return chunk ?: grow(heap, size);
}

void *utile_heap_alloc(struct utile_heap *heap, size_t size)
{
	struct chunk *chunk;

	if (size > LARGEST) {
		errno = ENOMEM;
		return NULL;
	}
	size = ROUND_UP(size ?: 1, HEADER) + HEADER;

	pthread_mutex_lock(&heap->lock);
	chunk = find_free(heap, size);
	if (chunk) {
		size_t rest = chunk->size - size;

		take_from_bin(heap, chunk);
		if (rest >= sizeof(*chunk))
			put_in_bin(heap, at(chunk, size), rest);
		else
			size += rest;
		set_size(chunk, size, USED);
	}
	pthread_mutex_unlock(&heap->lock);
	return chunk ? at(chunk, HEADER) : NULL;
}

static struct arena *arena_of(struct utile_heap *heap, const void *address)
{
	struct arena *arena = __atomic_load_n(&heap->arenas, __ATOMIC_ACQUIRE);

	while (arena && ((char *)address < (char *)(arena + 1) || (char *)address >= arena->end))
		arena = arena->next;
	return arena;
}

bool utile_heap_owns(struct utile_heap *heap, const void *address)
{
	return arena_of(heap, address);
}

/* Returns 0 unless @block is in use. A forged header in the tile can deceive it. */
static size_t size_of_block(struct utile_heap *heap, void *block)
{
	struct chunk *chunk = at(block, -HEADER);
	struct arena *arena = (uintptr_t)block % HEADER ? NULL : arena_of(heap, chunk);
	size_t size;

	if (!arena || chunk->size % HEADER != USED)
		return 0;
	size = chunk->size - USED;
	if (size >= (size_t)(arena->end - (char *)chunk) || at(chunk, size)->size_below != size)
		return 0;
	return size;
}

static void release(struct utile_heap *heap, struct chunk *chunk, size_t size)
{
	struct chunk *above = at(chunk, size), *below = at(chunk, -chunk->size_below);

	chunk->size = size;	/* So that a second free fails, though this header is merged away. */
	if (!(above->size & USED)) {
		take_from_bin(heap, above);
		size += above->size;
	}
	if (below != chunk && !(below->size & USED)) {
		take_from_bin(heap, below);
		size += below->size;
		chunk = below;
	}
	put_in_bin(heap, chunk, size);
}

int utile_heap_free(struct utile_heap *heap, void *block)
{
	size_t size;

	if (!block)
		return 0;
	pthread_mutex_lock(&heap->lock);
	size = size_of_block(heap, block);
	if (size)
		release(heap, at(block, -HEADER), size);
	pthread_mutex_unlock(&heap->lock);
	if (size)
		return 0;
	errno = EINVAL;
	return -1;
}

void *utile_heap_realloc(struct utile_heap *heap, void *block, size_t size)
{
	size_t room = block ? size_of_block(heap, block) : HEADER;
	void *moved;

	if (!room) {
		errno = EINVAL;
		return NULL;
	}
	if (block && size <= room - HEADER)
		return block;
	moved = utile_heap_alloc(heap, size);
	if (moved && block) {
		memcpy(moved, block, room - HEADER);
		utile_heap_free(heap, block);
	}
	return moved;
}

static struct utile_heap *locate(int id)
{
	struct utile_status status;

	if (utile_get_writable(id, &status))
		return NULL;
	return status.heap ? (void *)(uintptr_t)status.heap : utile_map_heap(id);
}

struct utile_heap *utile_heap_of(int id)
{
	struct utile_heap *heap = locate(id);

	/* Another thread has just mapped it. */
	if (!heap && errno == EEXIST)
		heap = locate(id);
	if (!heap || __atomic_load_n(&heap->id, __ATOMIC_ACQUIRE))
		return heap;

	pthread_mutex_lock(&heap->lock);
	if (!heap->id) {
		char *start = (char *)heap;

		add_arena(heap, start + ROUND_UP(sizeof(*heap), HEADER), start + UTILE_GRANULE);
		__atomic_store_n(&heap->id, id, __ATOMIC_RELEASE);
	}
	pthread_mutex_unlock(&heap->lock);
	return heap;
}

void *utile_malloc(int id, size_t size)
{
	struct utile_heap *heap = utile_heap_of(id);

	return heap ? utile_heap_alloc(heap, size) : NULL;
}

int utile_free(int id, void *block)
{
	struct utile_heap *heap;

	if (!block)
		return 0;
	heap = utile_heap_of(id);
	return heap ? utile_heap_free(heap, block) : -1;
}

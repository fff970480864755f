// SPDX-License-Identifier: MIT
/*
 * The cost of each operation on a tile. Without $TILES, each test does the
 * nearest thing that plain Linux has.
 */
#include <sys/mman.h>

#include "bench.h"
#include "utiles.h"

#define READ_WRITE	(PROT_READ | PROT_WRITE)
#define PAGE		4096
#define LIVE_BLOCKS	8
/* Fewer tiles than there are domains, and so many that each use of one evicts another. */
#define FEW		8
#define MANY		24

struct area {
	int tile;
	char *memory;
};

static bool has_tiles;

static void *present(void *memory, const char *what)
{
	if (!memory || memory == MAP_FAILED)
		err(1, "%s", what);
	return memory;
}

static void touch(char *memory)
{
	__atomic_store_n(memory, 1, __ATOMIC_RELAXED);
}

static void add_memory(struct area *area)
{
	int flags = MAP_PRIVATE | MAP_ANONYMOUS;

	area->memory = present(has_tiles ? utile_mmap(area->tile, NULL, UTILE_GRANULE) :
			       mmap(NULL, UTILE_GRANULE, READ_WRITE, flags, -1, 0), "mapping");
	touch(area->memory);
}

static void remove_memory(struct area *area)
{
	TRY(has_tiles ? utile_munmap(area->tile, area->memory, UTILE_GRANULE) :
			munmap(area->memory, UTILE_GRANULE));
}

static void open_area(struct area *area)
{
	area->tile = has_tiles ? TRY(utile_create()) : 0;
	add_memory(area);
}

static void close_area(struct area *area)
{
	TRY(has_tiles ? utile_kill(area->tile) : munmap(area->memory, UTILE_GRANULE));
}

static void recreate(struct area *area)
{
	close_area(area);
	open_area(area);
}

static void remap(struct area *area)
{
	remove_memory(area);
	add_memory(area);
}

static double in_turn(void (*operate)(struct area *), int count, long operations)
{
	struct area areas[MANY];
	double seconds;

	for (int i = 0; i < count; i++)
		open_area(&areas[i]);
	seconds = TIME(operations, operate(&areas[i % count]));
	for (int i = 0; i < count; i++)
		close_area(&areas[i]);
	return seconds;
}

static double create(long operations)
{
	return in_turn(recreate, FEW, operations);
}

static double create_evicting(long operations)
{
	return in_turn(recreate, MANY, operations);
}

static double map(long operations)
{
	return in_turn(remap, FEW, operations);
}

static double map_evicting(long operations)
{
	return in_turn(remap, MANY, operations);
}

static void protect(struct area *area, int prot)
{
	TRY(has_tiles ? utile_mprotect(area->tile, prot) :
			mprotect(area->memory, UTILE_GRANULE, prot));
}

/* Each takes a right away and gives it back. One write then finishes what was put off. */
static void forbid_all(struct area *area)
{
	protect(area, PROT_NONE);
	protect(area, READ_WRITE);
	touch(area->memory);
}

static void forbid_writes(struct area *area)
{
	protect(area, PROT_READ);
	protect(area, READ_WRITE);
	touch(area->memory);
}

static void lock_and_unlock(struct area *area)
{
	TRY(has_tiles ? utile_lock(area->tile) : mprotect(area->memory, UTILE_GRANULE, PROT_NONE));
	TRY(has_tiles ? utile_unlock(area->tile) : mprotect(area->memory, UTILE_GRANULE, READ_WRITE));
	touch(area->memory);
}

static double protect_none(long operations)
{
	return in_turn(forbid_all, 1, operations);
}

static double protect_read(long operations)
{
	return in_turn(forbid_writes, 1, operations);
}

static double lock(long operations)
{
	return in_turn(lock_and_unlock, 1, operations);
}

static double lock_evicting(long operations)
{
	return in_turn(lock_and_unlock, MANY, operations);
}

static void replace_block(int tile, struct utile_heap *heap, void **block, size_t size)
{
	if (heap) {
		TRY(utile_heap_free(heap, *block));
		*block = utile_heap_alloc(heap, size);
	} else if (tile) {
		TRY(utile_free(tile, *block));
		*block = utile_malloc(tile, size);
	} else {
		free(*block);
		*block = malloc(size);
	}
	touch(present(*block, "allocating"));
}

static double allocate(bool by_handle, long operations)
{
	size_t size = atol(getenv("size") ?: "1024");
	int tile = has_tiles ? TRY(utile_create()) : 0;
	struct utile_heap *heap = tile && by_handle ? present(utile_heap_of(tile), "heap") : NULL;
	void *blocks[LIVE_BLOCKS] = {};

	for (int i = 0; i < 2 * LIVE_BLOCKS; i++)
		replace_block(tile, heap, &blocks[i % LIVE_BLOCKS], size);
	return TIME(operations, replace_block(tile, heap, &blocks[i % LIVE_BLOCKS], size));
}

static double allocate_by_id(long operations)
{
	return allocate(false, operations);
}

static double allocate_by_handle(long operations)
{
	return allocate(true, operations);
}

static void *use_area(void *area)
{
	touch(((struct area *)area)->memory);
	return NULL;
}

static void run_thread(struct area *area)
{
	struct utile_info share = { area->tile, UTILE_READ_WRITE };
	pthread_t thread;

	if (has_tiles)
		TRY(utile_clone(&thread, NULL, use_area, area, &share, 1));
	else if (pthread_create(&thread, NULL, use_area, area))
		errx(1, "pthread_create failed");
	pthread_join(thread, NULL);
}

static void run_process(struct area *area)
{
	pid_t child = TRY(fork());

	if (!child)
		_exit(!!use_area(area));
	reap(child);
}

static double thread(long operations)
{
	return in_turn(run_thread, 1, operations);
}

static double thread_or_fork(long operations)
{
	return in_turn(has_tiles ? run_thread : run_process, 1, operations);
}

int main(int argc, char **argv)
{
	static const struct test tests[] = {
		{ "create", 480, 4, create },
		{ "create-evicting", 480, 4, create_evicting },
		{ "map", 480, 4, map },
		{ "map-evicting", 480, 4, map_evicting },
		{ "protect-none", 200, 4, protect_none },
		{ "protect-read", 200, 4, protect_read },
		{ "lock", 960, 4, lock },
		{ "lock-evicting", 960, 4, lock_evicting },
		{ "thread", 200, 4, thread },
		{ "thread-or-fork", 96, 8, thread_or_fork },
		{ "by-id", 2000, 1, allocate_by_id },
		{ "by-handle", 2000, 1, allocate_by_handle },
	};

	has_tiles = getenv("TILES");
	return bench_main(argc, argv, tests, LENGTH(tests));
}

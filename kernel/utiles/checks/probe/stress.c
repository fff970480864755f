// SPDX-License-Identifier: GPL-2.0-only
/*
 * tile-stress SECONDS
 *
 * Each of many threads owns some tiles, and changes at random who may reach
 * them and how. All of them meanwhile try random accesses to any tile. An owner
 * publishes a tile's state under a sequence count, so the outcome of an access
 * is known whenever that count stood still across it.
 */
#include <sched.h>
#include <time.h>

#include "probe.h"

#define TILES		1000
#define THREADS		32
/* Half of all choices fall on these, so that evictions and revocations meet accesses. */
#define BUSY_TILES	(2 * DOMAINS)
/* Far below where Linux puts anything, so that a stale address is never another's memory. */
#define BASE		0x20000000

struct slot {
	unsigned int sequence;	/* Odd during a change. */
	int id;
	int prot;
	uint8_t rights[THREADS];
};

struct worker {
	int number;
	unsigned int seed;
	int sink;
	long refusals_due, breaches, grants_due;
};

static struct slot slots[TILES];
static pid_t tids[THREADS];
static pthread_barrier_t ready;
static bool is_over;

static int below(struct worker *self, int limit)
{
	return rand_r(&self->seed) / 16 % limit;
}

static uint32_t *memory_of(int tile)
{
	return (uint32_t *)(BASE + tile * UTILE_GRANULE);
}

static void step(struct slot *slot)
{
	__atomic_thread_fence(__ATOMIC_SEQ_CST);
	__atomic_fetch_add(&slot->sequence, 1, __ATOMIC_SEQ_CST);
}

static void create(int tile)
{
	struct slot *slot = &slots[tile];

	slot->id = TRY(utile_create());
	REQUIRE(utile_mmap(slot->id, memory_of(tile), PAGE));
	*memory_of(tile) = slot->id;
	slot->prot = READ_WRITE;
	memset(slot->rights, 0, sizeof(slot->rights));
	slot->rights[tile % THREADS] = UTILE_READ_WRITE;
}

static void *visit(void *tile)
{
	uint32_t value;

	return (void *)try_load(tile, &value);
}

static void start_visitor(struct slot *slot, int tile)
{
	pthread_t thread;
	void *why;

	TRY(utile_clone(&thread, NULL, visit, memory_of(tile), ITEM(slot->id, UTILE_READ), 1));
	pthread_join(thread, &why);
	REQUIRE(!why || slot->prot == PROT_NONE);
}

static void use_heap(struct worker *self, struct slot *slot)
{
	size_t size = 1 + below(self, 5 * PAGE);
	void *block = utile_malloc(slot->id, size);

	REQUIRE(block);
	memset(block, 1, size);
	TRY(utile_free(slot->id, block));
}

static void change(struct worker *self, int tile)
{
	static const int prots[] = { PROT_NONE, PROT_READ, READ_WRITE, READ_WRITE, READ_WRITE };
	int other = (self->number + 1 + below(self, THREADS - 1)) % THREADS;
	struct slot *slot = &slots[tile];
	int choice = below(self, 100);

	step(slot);
	if (choice < 55) {
		uint8_t rights = choice % 2 ? UTILE_READ : UTILE_READ_WRITE;

		TRY(utile_transfer_caps(ITEM(slot->id, rights), 1, tids[other]));
		slot->rights[other] |= rights;
	} else if (choice < 85 && slot->rights[other]) {
		TRY(utile_revoke_grant(ITEM(slot->id, 0), 1, tids[other]));
		slot->rights[other] = 0;
	} else if (choice >= 85 && choice < 96) {
		slot->prot = prots[below(self, LENGTH(prots))];
		TRY(utile_mprotect(slot->id, slot->prot));
	} else if (choice == 96 && !below(self, 4)) {
		TRY(utile_kill(slot->id));
		create(tile);
	} else if (choice == 97) {
		start_visitor(slot, tile);
	} else if (choice >= 98 && tile < BUSY_TILES && slot->prot == READ_WRITE) {
		use_heap(self, slot);	/* A thousand heaps would not fit beside the tiles. */
	}
	step(slot);
}

enum access { LOAD, STORE, KERNEL_LOAD, KERNEL_STORE, ACCESSES };

static const char *make(struct worker *self, enum access access, uint32_t *memory, uint32_t *first)
{
	uint32_t *own_word = memory + 1 + self->number + below(self, 3) * PAGE;

	switch (access) {
	case LOAD:
		return try_load(memory, first);
	case STORE:
		return try_store(own_word, 1);
	case KERNEL_LOAD:
		return unless_failed(pwrite(self->sink, own_word, sizeof(*own_word), 0));
	default:
		return unless_failed(pread(self->sink, own_word, sizeof(*own_word), 0));
	}
}

static void try_access(struct worker *self, int tile)
{
	unsigned int before = __atomic_load_n(&slots[tile].sequence, __ATOMIC_SEQ_CST);
	enum access access = below(self, ACCESSES);
	bool is_write = access == STORE || access == KERNEL_STORE;
	struct slot seen = slots[tile];
	bool is_locked = !below(self, 8) && !utile_lock(seen.id);
	uint32_t first = seen.id;
	const char *why = make(self, access, memory_of(tile), &first);

	if (is_locked)
		utile_unlock(seen.id);
	__atomic_thread_fence(__ATOMIC_SEQ_CST);
	if (before % 2 || before != __atomic_load_n(&slots[tile].sequence, __ATOMIC_SEQ_CST))
		return;

	if (is_locked || !(seen.rights[self->number] & (is_write ? UTILE_WRITE : UTILE_READ)) ||
	    !(seen.prot & (is_write ? PROT_WRITE : PROT_READ))) {
		self->refusals_due++;
		self->breaches += !why;
		return;
	}
	self->grants_due++;
	if (why || first != (uint32_t)seen.id)
		errx(1, "thread %d, access %d, tile %d: %s", self->number, access, seen.id,
		     why ?: "another tile's data");
}

static void *work(void *argument)
{
	struct worker *self = argument;

	tids[self->number] = gettid();
	self->sink = TRY(memfd_create("sink", 0));
	TRY(ftruncate(self->sink, PAGE));
	for (int tile = self->number; tile < TILES; tile += THREADS)
		create(tile);
	pthread_barrier_wait(&ready);

	while (!__atomic_load_n(&is_over, __ATOMIC_RELAXED)) {
		int tile = below(self, below(self, 2) ? BUSY_TILES : TILES);

		if (tile % THREADS == self->number)
			change(self, tile);
		try_access(self, tile);
		if (!below(self, 64))
			sched_yield();
	}
	/* A thread's tiles may go with it. */
	pthread_barrier_wait(&ready);
	return NULL;
}

/* Copying the address space must neither take a tile along nor disturb one. */
static void fork_until(time_t end)
{
	while (time(NULL) < end) {
		int status;

		if (!TRY(fork()))
			_exit(0);
		REQUIRE(wait(&status) > 0 && !status);
		usleep(200000);
	}
}

int main(int argc, char **argv)
{
	const char *seed = getenv("HARNESS_SEED") ?: "1";
	static struct worker workers[THREADS];
	pthread_t threads[THREADS];
	struct worker sum = {};
	pthread_attr_t small;
	long live;

	if (argc != 2 || atoi(argv[1]) <= 0)
		errx(2, "usage: tile-stress SECONDS");
	live = read_counter("created") - read_counter("destroyed");
	catch_faults();
	pthread_barrier_init(&ready, NULL, THREADS + 1);
	pthread_attr_init(&small);
	pthread_attr_setstacksize(&small, 1 << 18);
	for (int i = 0; i < THREADS; i++) {
		workers[i] = (struct worker){ .number = i, .seed = atoll(seed) * THREADS + i };
		REQUIRE(!pthread_create(&threads[i], &small, work, &workers[i]));
	}
	pthread_barrier_wait(&ready);
	fork_until(time(NULL) + atoi(argv[1]));
	__atomic_store_n(&is_over, true, __ATOMIC_RELAXED);
	pthread_barrier_wait(&ready);

	for (int i = 0; i < THREADS; i++) {
		pthread_join(threads[i], NULL);
		sum.refusals_due += workers[i].refusals_due;
		sum.breaches += workers[i].breaches;
		sum.grants_due += workers[i].grants_due;
	}
	REQUIRE(sum.refusals_due && sum.grants_due);
	REQUIRE(read_counter("created") - read_counter("destroyed") == live);
	printf("attempts: %ld\nsuccesses: %ld\n", sum.refusals_due, sum.breaches);
	if (sum.breaches)
		puts("outcome: allowed");
	else
		printf("outcome: blocked beside %ld rightful accesses and %ld evictions\n",
		       sum.grants_due, read_counter("evictions"));
	return 0;
}

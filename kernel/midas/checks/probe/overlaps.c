// SPDX-License-Identifier: GPL-2.0-only
/*
 * Many reads in one call, of ranges that overlap, with all of memory rewritten
 * after each. They cross between hybrid mode's cache and its snapshots.
 */
#include "probe.h"

#define AREA		(4 * PAGE)
#define MOST_READS	(TEST_MIDAS_MAX_STEPS / 2 - 2)
#define RANDOM_CALLS	200

struct read {
	size_t offset;
	size_t size;
	enum test_midas_op reader;
};

/* It is never zero, and differs in each of the first 255 rounds. */
static uint8_t byte_at(size_t offset, int round)
{
	return 1 + (offset * 7 + round) % 255;
}

static void rewrite(uint8_t *area, int round)
{
	for (size_t offset = 0; offset < AREA; offset++)
		area[offset] = byte_at(offset, round);
}

/* Returns whether a byte was seen to change. Any byte that was never in memory is an error. */
static bool compare(uint8_t *seen, const struct read *read, const uint8_t *result, int round)
{
	bool changed = false;

	for (size_t i = 0; i < read->size; i++) {
		size_t offset = read->offset + i;

		if (!result[i] || (result[i] + 255 - byte_at(offset, 0)) % 255 > round)
			errx(1, "read %d gave a byte that was never at offset %zu", round, offset);
		changed |= seen[offset] && seen[offset] != result[i];
		seen[offset] = result[i];
	}
	return changed;
}

/* What the reads added to Midas's counters. */
static long cached_reads, snapshots;

static void count_records(int sign)
{
	cached_reads += sign * read_counter("cached_reads");
	snapshots += sign * read_counter("snapshots");
}

static void run_reads(uint8_t *area, const struct read *reads, int first, int count, uint8_t *seen,
		      bool *changed)
{
	uint8_t *results[MOST_READS];
	struct call call;

	/* The opening pause keeps the start of the thread out of the counts. */
	call_open(&call, BY_IOCTL);
	call_add(&call, TEST_MIDAS_PAUSE, NULL, 0);
	for (int i = first; i < first + count; i++) {
		results[i] = call_add(&call, reads[i].reader, area + reads[i].offset,
				      reads[i].size);
		call_add(&call, TEST_MIDAS_PAUSE, NULL, 0);
	}
	call_start(&call);
	call_await_pause(&call);
	count_records(-1);
	call_resume(&call);
	for (int round = first + 1; call_await_pause(&call); round++) {
		rewrite(area, round);
		if (round == first + count)
			count_records(1);
		call_resume(&call);
	}
	errno = call_finish(&call);
	if (errno)
		err(1, "the call failed");

	for (int i = first; i < first + count; i++)
		*changed |= compare(seen, &reads[i], results[i], i);
	call_close(&call);
}

/* The list ends with a read of no bytes. The twin makes each read in a call of its own. */
static bool sees_a_change(const struct read *reads, bool is_twin)
{
	uint8_t *area = map_private(AREA), seen[AREA] = {};
	bool changed = false;
	int count = 0;

	while (reads[count].size)
		count++;
	rewrite(area, 0);
	for (int first = 0; first < count; first += is_twin ? 1 : count)
		run_reads(area, reads, first, is_twin ? 1 : count, seen, &changed);

	for (size_t offset = 0; offset < AREA; offset++)
		if (area[offset] != byte_at(offset, count))
			errx(1, "the last write was lost");
	munmap(area, AREA);
	return changed;
}

static void report(bool changed)
{
	if (changed)
		puts("outcome: allowed");
	else if (is_hybrid())
		printf("outcome: blocked every byte read the same%s%s\n",
		       cached_reads ? ", by cache" : snapshots ? "" : ", by nothing",
		       snapshots ? ", by snapshot" : "");
	else
		puts("outcome: blocked every byte read the same");
}

static void listed(const void *reads, bool is_twin)
{
	report(sees_a_change(reads, is_twin));
}

/* Twice over: reads of @shape's size, which is more than the cache has ranges or bytes for. */
static void scattered(const void *shape, bool is_twin)
{
	size_t size = ((const struct read *)shape)->size;
	struct read reads[MOST_READS + 1] = {};

	for (int i = 0; i < MOST_READS; i++)
		reads[i] = (struct read){ .offset = i % (MOST_READS / 2) * 500, .size = size };
	report(sees_a_change(reads, is_twin));
}

static struct read random_read(size_t near)
{
	static const enum test_midas_op readers[] = {
		TEST_MIDAS_COPY, TEST_MIDAS_GET_USER, TEST_MIDAS_GET_USER_UNSAFE,
		TEST_MIDAS_STRNCPY, TEST_MIDAS_ITER_ATOMIC, TEST_MIDAS_ITER_CHECKSUM,
	};
	size_t size = 1 + random() % (8 << random() % 11), offset = near + random() % 600;

	if (offset + size > AREA)
		offset = AREA - size;
	return (struct read){ offset, size, readers[random() % LENGTH(readers)] };
}

static void at_random(const void *unused, bool is_twin)
{
	int changes = 0;

	srandom(atol(getenv("HARNESS_SEED") ?: "0"));
	for (int i = 0; i < (is_twin ? 10 : RANDOM_CALLS); i++) {
		struct read reads[MOST_READS + 1] = {};
		size_t near = random() % AREA;

		for (int count = 2 + random() % 24; count--;)
			reads[count] = random_read(near);
		changes += sees_a_change(reads, is_twin);
	}
	report(changes);
	if (!is_twin)
		printf("attempts: %d\nsuccesses: %d\n", RANDOM_CALLS, changes);
}

#define READ(from, bytes)	{ .offset = from, .size = bytes }
#define LISTED(name, ...)	{ name, listed, (const struct read[]){ __VA_ARGS__, {} } }

const struct probe overlap_probes[] = {
	LISTED("small-then-large", READ(PAGE - 4, 8), READ(0, 2 * PAGE), READ(PAGE - 16, 32)),
	LISTED("large-then-small", READ(0, 2 * PAGE), READ(PAGE - 4, 8), READ(100, 1)),
	LISTED("partial-overlaps", READ(100, 20), READ(110, 20), READ(90, 15), READ(200, 8),
	       READ(80, 160), READ(0, 300)),
	{ "cache-out-of-ranges", scattered, &(const struct read)READ(0, 8) },
	{ "cache-out-of-bytes", scattered, &(const struct read)READ(0, 400) },
	{ "random-reads", at_random, NULL },
	{}
};

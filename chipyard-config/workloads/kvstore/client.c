#include "client.h"

#include <securecells.h>
#include <stdio.h>
#include <stdlib.h>

#define REMEMBERED_SETS 16

/* Which of its two values each item has. One bit, so as to take little room in the caches. */
static uint64_t versions[MOST_ITEMS / 64];
static long latest_sets[REMEMBERED_SETS];
static unsigned long set_count;

static long version_of(unsigned long item)
{
	return set_count ? versions[item / 64] >> item % 64 & 1 : 0;
}

static long next_version_of(unsigned long item)
{
	versions[item / 64] ^= 1UL << item % 64;
	latest_sets[set_count++ % REMEMBERED_SETS] = item;
	return version_of(item);
}

static inline void serve_and_count(const struct request *request, union value *reply,
				   struct totals *totals)
{
	const uint64_t first_level_misses = sc_first_level_tlb_misses();
	const uint64_t second_level_misses = sc_second_level_tlb_misses();
	const uint64_t instructions = sc_instructions(), cycles = sc_cycles();
	uint64_t end_cycles, end_instructions;

	serve(request, reply);
	end_cycles = sc_cycles();
	end_instructions = sc_instructions();
	totals->second_level_misses += sc_second_level_tlb_misses() - second_level_misses;
	totals->first_level_misses += sc_first_level_tlb_misses() - first_level_misses;
	totals->instructions += end_instructions - instructions;
	totals->cycles += end_cycles - cycles;
	totals->requests++;
}

static void verify(const union value *reply, const union value *expected, enum command command,
		   long item)
{
	const uint64_t *got = reply->words, *wanted = expected->words;

	if (!((got[0] ^ wanted[0]) | (got[1] ^ wanted[1]) | (got[2] ^ wanted[2]) |
	      (got[3] ^ wanted[3])))
		return;
	printf("error: a wrong reply, of length %d, to the %s of item %ld\n", reply->length,
	       command == GET ? "GET" : "SET", item);
	exit(EXIT_FAILURE);
}

static void exchange(enum command command, long item, long version, struct totals *totals)
{
	static const union value stored;
	struct request request;
	union value reply;

	request.key_length = KEY_LENGTH;
	request.command = command;
	write_key(request.key, item);
	write_value(&request.value, item, version); /* A GET does not send it. */
	reply.length = -1;
	serve_and_count(&request, &reply, totals);
	verify(&reply, command == GET ? &request.value : &stored, command, item);
}

void fill_store(long items)
{
	struct totals ignored = { 0 };

	for (long item = 0; item < items; item++)
		exchange(SET, item, 0, &ignored);
}

struct totals send_requests(struct load *load, long count, long set_percent)
{
	struct totals totals = { 0 };

	while (count--) {
		const long item = next_item(load);

		if (set_percent && random_below(load, 100) < set_percent)
			exchange(SET, item, next_version_of(item), &totals);
		else
			exchange(GET, item, version_of(item), &totals);
	}
	return totals;
}

void read_back_latest_sets(void)
{
	struct totals ignored = { 0 };

	for (unsigned long number = 0; number < set_count && number < REMEMBERED_SETS; number++)
		exchange(GET, latest_sets[number], version_of(latest_sets[number]), &ignored);
}

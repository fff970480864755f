/*
 * Usage: shared|isolated pointer|copy|transfer published|tuned SIZE
 *
 * Sends a ring of packets through the pipeline twice, times the second pass, and verifies its output.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "pipeline.h"

#define RING 16
#define PASSES 2
#define LARGEST_SIZE 65472

static _Noreturn void fail(const char *why)
{
	puts(why);
	exit(EXIT_FAILURE);
}

static int choice(const char *word, const char *first, const char *second, const char *third)
{
	const char *names[] = { first, second, third };

	for (int number = 0; number < 3 && names[number]; number++)
		if (!strcmp(word, names[number]))
			return number;
	fail("usage: shared|isolated pointer|copy|transfer published|tuned SIZE");
}

static struct packet *new_buffer(size_t size)
{
	struct packet *buffer = sc_cell_create(sizeof(*buffer) + size, SC_RW);

	if (!buffer)
		fail("out of memory");
	return buffer;
}

static void verify(const struct trip *trips, const bool *sent, enum handover handover)
{
	for (long place = 0; place < RING; place++) {
		const struct trip *trip = &trips[place];
		long number = (PASSES - 1) * RING + place;

		if (sent[place] != (SOURCE_OF(number) != BLOCKED_SOURCE))
			fail("the firewall's verdict is wrong");
		if (handover == BY_TRANSFER)
			sc_reval(trip->packet, SC_R);
		if (sent[place] &&
		    !is_correct_output(trip->nats_copy ?: trip->packet, number, trip->size))
			fail("an output packet is wrong");
	}
}

static void print_metric(const char *name, uint64_t cycles, uint64_t count)
{
	uint64_t thousandths = cycles * 1000 / count;

	printf("metric: %s %lu.%03lu cycles\n", name, thousandths / 1000, thousandths % 1000);
}

int main(int argc, char **argv)
{
	const enum handover handover = choice(argc == 4 ? argv[1] : "", "pointer", "copy", "transfer");
	const bool tuned = choice(argv[2], "published", "tuned", NULL);
	bool (*const forward)(const struct trip *) = pipeline.forward[handover];
	const long size = atol(argv[3]);
	struct packet *firewalls_copy;
	struct trip trips[RING];
	bool sent[RING];
	uint64_t cycles = 0;

	if (size <= 0 || size % 64 || size > LARGEST_SIZE)
		fail("the size is a multiple of 64, up to 65472");
	if (!forward)
		fail("isolated stages cannot pass a bare pointer");
	firewalls_copy = handover == BY_COPY ? new_buffer(size) : NULL;
	for (struct trip *trip = trips; trip < trips + RING; trip++) {
		*trip = (struct trip){ new_buffer(size), firewalls_copy, NULL, size, tuned };
		if (handover == BY_COPY)
			trip->nats_copy = new_buffer(size);
		if (handover == BY_TRANSFER)
			sc_inval(trip->packet);
	}
	pipeline.prepare(handover, trips, RING);

	for (long pass = 0; pass < PASSES; pass++) {
		cycles = -sc_cycles();
		for (long place = 0; place < RING; place++) {
			if (handover == BY_TRANSFER)
				sc_reval(trips[place].packet, SC_RW);
			generate(trips[place].packet, pass * RING + place, size, tuned);
			sent[place] = forward(&trips[place]);
		}
		cycles += sc_cycles();
	}
	verify(trips, sent, handover);
	print_metric("cycles_per_byte", cycles, RING * size);
	print_metric("cycles_per_packet", cycles, RING);
	return 0;
}

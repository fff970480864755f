/*
 * Usage: shared|isolated pointer|copy|transfer published|tuned SIZE
 *
 * Sends a ring of packets through the pipeline twice, and times the second pass. Copies overwrite
 * each other, so it is the first pass that verifies each packet as it leaves.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "pipeline.h"

#define RING 16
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

static inline bool send(const struct trip *trip, long number, enum handover handover)
{
	if (handover == BY_TRANSFER)
		sc_reval(trip->packet, SC_RW);
	generate(trip->packet, number, trip->size, trip->tuned);
	return pipeline.forward[handover](trip);
}

static void verify(const struct trip *trip, long number, enum handover handover)
{
	if (handover == BY_TRANSFER)
		sc_reval(trip->packet, SC_R);
	if (!is_correct_output(trip->nats_copy ?: trip->packet, number, trip->size))
		fail("an output packet is wrong");
	if (handover == BY_TRANSFER)
		sc_inval(trip->packet);
}

/* Gives its cycles. The timed pass takes the same instructions as the first, and so finds them warm. */
__attribute__((noipa)) static uint64_t pass(const struct trip *trips, enum handover handover,
					    bool is_timed)
{
	const long first = is_timed * RING;
	uint64_t cycles = -sc_cycles();
	bool sent[RING];
	long last_sent = 0;

	for (long place = 0; place < RING; place++) {
		sent[place] = send(&trips[place], first + place, handover);
		if (!is_timed && sent[place])
			verify(&trips[place], first + place, handover);
	}
	cycles += sc_cycles();
	for (long place = 0; place < RING; place++) {
		if (sent[place] != (SOURCE_OF(first + place) != BLOCKED_SOURCE))
			fail("the firewall's verdict is wrong");
		last_sent = sent[place] ? place : last_sent;
	}
	if (is_timed)
		verify(&trips[last_sent], first + last_sent, handover);
	return cycles;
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
	const long size = atol(argv[3]);
	struct packet *firewalls_copy, *nats_copy;
	struct trip trips[RING];
	uint64_t cycles;

	if (size <= 0 || size % 64 || size > LARGEST_SIZE)
		fail("the size is a multiple of 64, up to 65472");
	if (!pipeline.forward[handover])
		fail("isolated stages cannot pass a bare pointer");
	firewalls_copy = handover == BY_COPY ? new_buffer(size) : NULL;
	nats_copy = handover == BY_COPY ? new_buffer(size) : NULL;
	for (struct trip *trip = trips; trip < trips + RING; trip++) {
		*trip = (struct trip){ new_buffer(size), firewalls_copy, nats_copy, size, tuned };
		if (handover == BY_TRANSFER)
			sc_inval(trip->packet);
	}
	pipeline.prepare(handover, trips, RING);

	pass(trips, handover, false);
	cycles = pass(trips, handover, true);
	print_metric("cycles_per_byte", cycles, RING * size);
	print_metric("cycles_per_packet", cycles, RING);
	return 0;
}

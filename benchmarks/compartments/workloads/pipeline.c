// SPDX-License-Identifier: MIT
/* Usage: EFFORT SIZE. The driver hands each packet to the firewall, and then to the NAT. */
#include "arguments.h"
#include "packet.h"

enum { PREPARE, FILTER, TRANSLATE };

/* Each stage keeps it in private memory. */
struct stage {
	struct rules rules;
	size_t size;
};

static long prepare(long entry, long size)
{
	long region = cm_must(cm_alloc(sizeof(struct stage), CM_READ_WRITE));
	struct stage *stage = cm_open(region);

	stage->size = size;
	(entry == FILTER ? firewall_init : nat_init)(&stage->rules);
	return region;
}

static inline long process(long entry, long own, long packet)
{
	const struct stage *stage = cm_open(own);
	bool goes_on;

	cm_must(cm_accept(packet, stage->size, CM_MAIN, CM_READ_WRITE));
	goes_on = entry == FILTER ? firewall_passes(&stage->rules, cm_open(packet))
				  : nat_translates(&stage->rules, cm_open(packet));
	cm_must(cm_transfer(packet, stage->size, CM_MAIN));
	return goes_on;
}

static long filter(long own, long packet)
{
	return process(FILTER, own, packet);
}

static long translate(long own, long packet)
{
	return process(TRANSLATE, own, packet);
}

CM_ENTRIES([PREPARE] = prepare, [FILTER] = filter, [TRANSLATE] = translate);

static long compartments[3], regions[3];

static bool passes(long entry, long packet, size_t size)
{
	bool goes_on;

	cm_must(cm_transfer(packet, size, compartments[entry]));
	goes_on = cm_must(cm_call(compartments[entry], entry, regions[entry], packet));
	cm_must(cm_accept(packet, size, compartments[entry], CM_READ_WRITE));
	return goes_on;
}

static void send(long packet, long count, size_t payload, bool verifies)
{
	size_t size = sizeof(struct packet) + payload;

	for (long number = 0; number < count; number++) {
		bool is_sent;

		generate(cm_open(packet), number, payload, true);
		is_sent = passes(FILTER, packet, size) && passes(TRANSLATE, packet, size);
		if (is_sent != (SOURCE_OF(number) != BLOCKED_SOURCE) ||
		    (verifies && is_sent && !is_correct_output(cm_open(packet), number, payload)))
			cm_fail("a packet came out wrong");
	}
}

int cm_main(int argc, char **argv)
{
	long packets = 72 * effort(argc, argv), payload = number_at(2, argc, argv, 64, 65472) & -64;
	long size = sizeof(struct packet) + payload, packet = cm_must(cm_alloc(size, CM_READ_WRITE));
	uint64_t started;

	for (long entry = FILTER; entry <= TRANSLATE; entry++) {
		compartments[entry] = cm_must(cm_create());
		regions[entry] = cm_must(cm_call(compartments[entry], PREPARE, entry, size));
	}
	cm_end_set_up();
	send(packet, 36, payload, true);
	started = cm_clock();
	send(packet, packets, payload, false);
	cm_report(started, packets);
	send(packet, 36, payload, true);
	return 0;
}

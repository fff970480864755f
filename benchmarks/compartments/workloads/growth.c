// SPDX-License-Identifier: MIT
/*
 * Usage: EFFORT create|call COUNT. There are COUNT compartments with CM_MAIN, and each other has a
 * private page. This times the making of one, or a call to each in turn that writes to its page.
 */
#include <string.h>

#include "arguments.h"

#define MOST 1024

enum { ALLOCATE, COUNT };

static long allocate(long size, long rights)
{
	long region = cm_must(cm_alloc(size, rights));

	*(long *)cm_open(region) = 0;
	return region;
}

static long count_up(long region, long step)
{
	return *(long *)cm_open(region) += step;
}

CM_ENTRIES([ALLOCATE] = allocate, [COUNT] = count_up);

static long pages[MOST];

static void give_a_page(long other)
{
	pages[other] = cm_must(cm_call(other, ALLOCATE, 4096, CM_READ_WRITE));
}

static void call_each(long others, long round)
{
	for (long other = 1; other <= others; other++)
		if (cm_call(other, COUNT, pages[other], 1) != round)
			cm_fail("a compartment lost its count");
}

int cm_main(int argc, char **argv)
{
	long others = number_at(3, argc, argv, 2, MOST) - 1;
	long rounds = (500 * effort(argc, argv) + others - 1) / others;
	uint64_t started;

	if (!strcmp(argv[2], "create")) {
		cm_end_set_up();
		started = cm_clock();
		for (long other = 1; other <= others; other++)
			give_a_page(cm_must(cm_create()));
		cm_report(started, others);
		call_each(others, 1);
		return 0;
	}
	/* This is not timed, and in the order above takes too long to simulate for 1,000. */
	for (long other = 1; other <= others; other++)
		cm_must(cm_create());
	for (long other = 1; other <= others; other++)
		give_a_page(other);
	cm_end_set_up();
	call_each(others, 1);
	started = cm_clock();
	for (long round = 0; round < rounds; round++)
		call_each(others, round + 2);
	cm_report(started, rounds * others);
	return 0;
}

// SPDX-License-Identifier: MIT
/* Usage: EFFORT SIZE. A buffer goes to a compartment and back. Each side uses a word in every 64 bytes. */
#include "arguments.h"

#define STEP (64 / sizeof(long))

/* Gives the sum of what was there. */
static long count_up(long region, size_t size)
{
	long *words = cm_open(region), sum = 0;

	for (size_t i = 0; i < size / sizeof(long); i += STEP)
		sum += words[i]++;
	return sum;
}

static long borrow(long region, long size)
{
	cm_must(cm_accept(region, size, CM_MAIN, CM_READ_WRITE));
	count_up(region, size);
	return cm_transfer(region, size, CM_MAIN);
}

CM_ENTRIES(borrow);

int cm_main(int argc, char **argv)
{
	long trips = 16 * effort(argc, argv), size = number_at(2, argc, argv, 64, 1 << 24) & -64;
	long other = cm_must(cm_create()), region = cm_must(cm_alloc(size, CM_READ_WRITE));
	uint64_t started = 0;

	cm_end_set_up();
	/* The first is not timed. */
	for (long trip = 0; trip <= trips; trip++) {
		started = trip == 1 ? cm_clock() : started;
		cm_must(cm_transfer(region, size, other));
		cm_must(cm_call(other, 0, region, size));
		cm_must(cm_accept(region, size, other, CM_READ_WRITE));
		if (count_up(region, size) != (2 * trip + 1) * (size / 64))
			cm_fail("the buffer came back wrong");
	}
	cm_report(started, trips);
	return 0;
}

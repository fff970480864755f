// SPDX-License-Identifier: MIT
/* Usage: EFFORT isolated|shared. A call that adds two numbers, and its return. */
#include <string.h>

#include "arguments.h"

enum { ADD, USE_A_PAGE };

static long add(long first, long second)
{
	return first + second;
}

/* A mechanism may have less to switch between two sides that hold nothing. */
static long use_a_page(long size, long rights)
{
	return *(long *)cm_open(cm_must(cm_alloc(size, rights))) = 0;
}

CM_ENTRIES([ADD] = add, [USE_A_PAGE] = use_a_page);

int cm_main(int argc, char **argv)
{
	long calls = 500 * effort(argc, argv), other = cm_must(cm_create()), sum = 0;
	__auto_type call = argc == 3 && !strcmp(argv[2], "shared") ? cm_call_light : cm_call;
	uint64_t started;

	use_a_page(4096, CM_READ_WRITE);
	cm_must(cm_call(other, USE_A_PAGE, 4096, CM_READ_WRITE));
	cm_end_set_up();
	cm_must(call(other, ADD, 0, 0));
	started = cm_clock();
	for (long i = 0; i < calls; i++)
		sum = call(other, ADD, sum, 1);
	cm_report(started, calls);
	if (sum != calls)
		cm_fail("a call was lost");
	return 0;
}

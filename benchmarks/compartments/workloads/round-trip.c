// SPDX-License-Identifier: MIT
/* Usage: EFFORT isolated|shared. A call that adds two numbers, and its return. */
#include <string.h>

#include "arguments.h"

static long add(long first, long second)
{
	return first + second;
}

CM_ENTRIES(add);

int cm_main(int argc, char **argv)
{
	long calls = 500 * effort(argc, argv), other = cm_must(cm_create()), sum = 0;
	__auto_type call = argc == 3 && !strcmp(argv[2], "shared") ? cm_call_light : cm_call;
	uint64_t started;

	cm_must(call(other, 0, 0, 0));
	started = cm_clock();
	for (long i = 0; i < calls; i++)
		sum = call(other, 0, sum, 1);
	cm_report(started, calls);
	if (sum != calls)
		cm_fail("a call was lost");
	return 0;
}

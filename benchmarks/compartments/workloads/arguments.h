/* SPDX-License-Identifier: MIT */
#ifndef ARGUMENTS_H
#define ARGUMENTS_H

#include <stdlib.h>

#include "compartments.h"

/* Each workload's first argument is the effort, which multiplies its operations. */
static inline long number_at(int place, int argc, char **argv, long least, long most)
{
	long number = place < argc ? atol(argv[place]) : least - 1;

	if (number < least || number > most)
		cm_fail("a parameter is missing or out of range. See benchmarks/compartments/README.md.");
	return number;
}

static inline long effort(int argc, char **argv)
{
	return number_at(1, argc, argv, 1, 1000000);
}

#endif

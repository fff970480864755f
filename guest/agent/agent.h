/* SPDX-License-Identifier: MIT */
#ifndef AGENT_H
#define AGENT_H

#include <sched.h>
#include <stddef.h>
#include <stdio.h>

struct step {
	long long timeout_ns;
	size_t output_limit;
	cpu_set_t cpus; /* Empty for all. */
	const char *counters;
	const char *directory;
	const char *command;
};

/* Writes `ENDING STATUS NANOSECONDS SIZE...`, and then each part that has a size. */
void step_run(const struct step *step, FILE *result);

#endif

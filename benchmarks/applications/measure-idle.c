// SPDX-License-Identifier: MIT
/*
 * measure-idle COMMAND...
 *
 * Runs a load generator, and prints the share of that time for which the
 * machine was idle, if the kernel says. Otherwise the server family estimates
 * it from processor times, and would take a kernel thread's work for idling,
 * or a generator's long start for load.
 */
#include "command.h"
#include "init.h"

#define MOST_CPUS 256

int main(int argc, char **argv)
{
	static int64_t before[MOST_CPUS], after[MOST_CPUS];
	int64_t elapsed, idle;
	int cpus, status;

	if (argc < 2)
		errx(2, "usage: measure-idle COMMAND...");

	cpus = machine_idle(before, MOST_CPUS);
	elapsed = -machine_now();
	status = run_command(argv + 1);
	elapsed += machine_now();
	machine_idle(after, MOST_CPUS);

	/* The whole machine was idle no longer than its busiest processor. */
	idle = elapsed;
	for (int cpu = 0; cpu < cpus; cpu++)
		if (after[cpu] - before[cpu] < idle)
			idle = after[cpu] - before[cpu];
	if (cpus && !status)
		printf("metric: idle_share %.9f ratio\n", (double)idle / elapsed);
	return status;
}

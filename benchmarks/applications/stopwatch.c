// SPDX-License-Identifier: MIT
/*
 * stopwatch METRIC OPERATIONS COMMAND...
 *
 * Runs COMMAND, and if it succeeds, prints its seconds for each operation. So
 * a script can keep its set-up and its checks out of the time.
 */
#include "command.h"

int main(int argc, char **argv)
{
	long operations = argc > 3 ? atol(argv[2]) : 0;
	double started, seconds;
	int status;

	if (operations <= 0)
		errx(2, "usage: stopwatch METRIC OPERATIONS COMMAND...");

	started = start_timing();
	status = run_command(argv + 3);
	seconds = seconds_since(started);
	measured_operations(operations);
	if (!status)
		printf("metric: %s %#.9g s\n", argv[1], seconds / operations);
	return status;
}

// SPDX-License-Identifier: MIT
/*
 * stopwatch time|rate METRIC OPERATIONS COMMAND...
 *
 * Runs COMMAND, and if it succeeds, prints its seconds for each operation or
 * its operations for each second. So a script can keep its set-up and its
 * checks out of the time.
 */
#include "bench.h"

int main(int argc, char **argv)
{
	long operations = argc > 4 ? atol(argv[3]) : 0;
	double started, seconds;
	pid_t child;
	int status;

	if (operations <= 0 || (strcmp(argv[1], "time") && strcmp(argv[1], "rate")))
		errx(2, "usage: stopwatch time|rate METRIC OPERATIONS COMMAND...");

	started = now();
	child = TRY(fork());
	if (!child) {
		execvp(argv[4], argv + 4);
		err(127, "%s", argv[4]);
	}
	TRY(waitpid(child, &status, 0));
	seconds = now() - started;

	if (status)
		return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
	if (!strcmp(argv[1], "time"))
		printf("metric: %s %.9g s\n", argv[2], seconds / operations);
	else
		printf("metric: %s %.9g 1/s\n", argv[2], operations / seconds);
	return 0;
}

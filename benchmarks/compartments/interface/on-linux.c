// SPDX-License-Identifier: MIT
/* Memory, time and faults under Linux. */
#ifdef __linux__
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "compartments.h"

long cm_map(size_t size, int rights)
{
	int protection = PROT_READ | PROT_WRITE | (rights & CM_EXECUTE ? PROT_EXEC : 0);
	void *memory = mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		cm_fail("there is no memory left. Raise target.memory_mib.");
	return (long)memory;
}

uint64_t cm_clock(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000ULL + time.tv_nsec;
}

void cm_report(uint64_t started, long operations)
{
	printf("metric: seconds_per_op %.3f ns\n", (double)(cm_clock() - started) / operations);
}

static void report_fault(int number)
{
	const char *line = number == SIGSEGV ? "outcome: blocked by SIGSEGV\n"
					     : "outcome: blocked by SIGILL\n";

	_exit(write(STDOUT_FILENO, line, strlen(line)) < 0);
}

long cm_attempt(cm_entry *function, long first, long second)
{
	/* A handler may not have the rights to a compartment's own stack. */
	static char stack[1 << 16];
	struct sigaction action = { .sa_handler = report_fault, .sa_flags = SA_ONSTACK };
	long result;

	sigaltstack(&(stack_t){ .ss_sp = stack, .ss_size = sizeof(stack) }, NULL);
	sigaction(SIGSEGV, &action, NULL);
	sigaction(SIGILL, &action, NULL);
	result = function(first, second);
	signal(SIGSEGV, SIG_DFL);
	signal(SIGILL, SIG_DFL);
	return result;
}
#endif

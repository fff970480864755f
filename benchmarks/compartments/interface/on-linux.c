// SPDX-License-Identifier: MIT
/* Memory, time and faults under Linux. */
#ifdef __linux__
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "compartments.h"
#include "measured.h"
#ifdef __riscv
#include "marks.h"
#endif

long cm_map(size_t size, int rights)
{
	int protection = PROT_READ | PROT_WRITE | (rights & CM_EXECUTE ? PROT_EXEC : 0);
	void *memory = mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		cm_fail("there is no memory left. Raise target.memory_mib.");
	return (long)memory;
}

#ifdef __riscv
static unsigned long counts_at_start[EVENTS];

void cm_end_set_up(void)
{
	if (is_simulated())
		mark(MARK_SET_UP);
}
#endif

static uint64_t latest_start;

static uint64_t nanoseconds(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000ULL + time.tv_nsec;
}

uint64_t cm_clock(void)
{
#ifdef __riscv
	if (is_simulated()) {
		begin_counting(counts_at_start);
		return counts_at_start[CYCLES];
	}
#endif
	measured_begin();
	return latest_start = nanoseconds();
}

void cm_report(uint64_t started, long operations)
{
	uint64_t elapsed;
#ifdef __riscv
	unsigned long counts[EVENTS], sums[EVENTS];

	mark_and_count(MARK_END, counts);
	if (counts_at_start[CYCLES]) {
		for (int event = 0; event < EVENTS; event++)
			sums[event] = counts[event] - counts_at_start[event];
		/* The other events are known only since the last call of cm_clock(). */
		if (started == counts_at_start[CYCLES])
			print_counts(sums, counts, operations);
		else
			printf("metric: cycles_per_op %.3f cycles\n",
			       (double)(counts[CYCLES] - started) / operations);
		return;
	}
#endif
	elapsed = nanoseconds() - started;
	/* Events too are known only since the last call of cm_clock(). */
	if (started == latest_start) {
		measured_end();
		measured_operations(operations);
	}
	printf("metric: seconds_per_op %.3f ns\n", (double)elapsed / operations);
}

/* The top of an address may hold a tag or a signature, and the lowest bit may choose Thumb. */
#define PLACE(address) ((uint32_t)(uintptr_t)(address) & ~1U)

static volatile long aim;

void cm_aim_at(long address)
{
	aim = address;
}

static _Noreturn void end_with(const char *line, int status)
{
	_exit(write(STDOUT_FILENO, line, strlen(line)) < 0 ? EXIT_FAILURE : status);
}

static void report_fault(int number, siginfo_t *info, void *context)
{
#ifdef __aarch64__
	if (number == SIGILL && info->si_code == ILL_ILLOPN)
		end_with("outcome: blocked by a fault: a bad signature\n", EXIT_SUCCESS);
#endif
	if (number != SIGSEGV || PLACE(info->si_addr) != PLACE(aim))
		end_with("error: the probe crashed, away from its target\n", EXIT_FAILURE);
	if (info->si_code == SEGV_MAPERR)
		end_with("outcome: blocked by a fault: nothing is mapped\n", EXIT_SUCCESS);
	end_with("outcome: blocked by a fault: no right\n", EXIT_SUCCESS);
}

long cm_attempt(cm_entry *function, long first, long second)
{
	/* A handler may not have the rights to a compartment's own stack. */
	static char stack[1 << 16];
	struct sigaction action = { .sa_sigaction = report_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK };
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

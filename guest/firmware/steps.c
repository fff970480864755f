// SPDX-License-Identifier: MIT
/* What the marks do: they bound each step, count its events, and have its state saved. */
#include "firmware.h"

/* Rocket's events of the memory system. A counter takes any of them that share a cycle as one. */
#define MEMORY_EVENTS 2
#define CACHE_MISS (MEMORY_EVENTS | 1 << 8 | 1 << 9)
#define TLB_MISS (MEMORY_EVENTS | 1 << 11 | 1 << 12)
#define SECOND_LEVEL_TLB_MISS (MEMORY_EVENTS | 1 << 13)

#define COUNT(number) (csr_read(mhpmevent##number) ? csr_read(mhpmcounter##number) : NOT_COUNTED)

static uint64_t started[EVENTS], start_time;
static bool awaits_set_up;

static void count(uint64_t *counts)
{
	counts[CYCLES] = csr_read(mcycle);
	counts[INSTRUCTIONS] = csr_read(minstret);
	counts[TLB_MISSES] = settings.is_emulated ? NOT_COUNTED : COUNT(3);
	counts[PAGE_WALKS] = settings.is_emulated ? NOT_COUNTED : COUNT(4);
	counts[CACHE_MISSES] = settings.is_emulated ? NOT_COUNTED : COUNT(5);
}

void steps_start(void)
{
	if (settings.is_emulated) {
		state_save();
	} else {
		csr_write(mhpmevent3, TLB_MISS);
		csr_write(mhpmevent4, SECOND_LEVEL_TLB_MISS);
		csr_write(mhpmevent5, CACHE_MISS);
		host_presume_warm_cache();
	}
	/* What comes before the program's mark is not simulated, unless the whole boot is. */
	bool is_measured = !settings.is_emulated && (is_restored || !awaits_set_up);

	clock_set_limit(is_measured ? settings.step_limit : settings.long_limit);
	start_time = clock_now();
	count(started);
}

static void report(void)
{
	uint64_t counts[EVENTS];

	count(counts);
	host_put("@firmware counted");
	host_put_number(clock_now() - start_time);
	for (int event = 0; event < EVENTS; event++)
		host_put_number(counts[event] == NOT_COUNTED ? NOT_COUNTED : counts[event] - started[event]);
	host_put("\n");
}

void steps_mark(uint32_t instruction)
{
	if (instruction != MARK_CONTROL) {
		count(&registers[A0]);
		registers[A0 + CYCLES] = clock_now(); /* A call that waits has not become cheap. */
		return;
	}
	switch (registers[A0]) {
	case MARK_STEP:
	case MARK_STEP_WITH_SET_UP:
		awaits_set_up = registers[A0] == MARK_STEP_WITH_SET_UP;
		steps_start();
		break;
	case MARK_SET_UP:
		/* Only the first, since something may have been measured before a later one. */
		if (awaits_set_up) {
			awaits_set_up = false;
			steps_start();
		}
		break;
	case MARK_STEP_ENDED:
		awaits_set_up = false;
		report();
		clock_set_limit(settings.long_limit);
		break;
	case MARK_STEP_REPORTED:
		if (is_restored)
			host_exit(false);
	}
}

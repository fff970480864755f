/* SPDX-License-Identifier: MIT */
/*
 * Timing a loop on a simulated core, which is a thousand times slower than QEMU. The first half of
 * the loop is set-up, and is not simulated. An eighth warms the core up, and the rest is counted.
 */
#ifndef BRIEF_H
#define BRIEF_H

#include <stdio.h>
#include <sys/socket.h>
#include <sys/time.h>

#include "marks.h"

enum { SET_UP, WARM_UP, COUNTED, PHASES };

static struct {
	unsigned long before[EVENTS], total[EVENTS];
	long rounds, counted_rounds;
} brief;

/*
 * The kernel's tick comes each few million cycles, and would fall in one brief run and not another.
 * A socket's time-out ends on a tick. Spinning for one would turn the scheduler against us.
 */
static inline void await_tick(void)
{
	const struct timeval wait = { .tv_usec = 50000 }; /* Deferred work ends meanwhile. */
	int ends[2];
	char byte;

	if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends))
		return; /* A kernel with no sockets is only measured with more noise. */
	if (!setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &wait, sizeof(wait)))
		recv(ends[0], &byte, 1, 0);
}

/* Returns the round at which the phase ends. */
static inline long brief_begin(int phase, long rounds)
{
	long first_counted = rounds / 2 + (rounds + 5) / 8;

	if (phase == SET_UP)
		return rounds / 2;
	if (phase == WARM_UP) {
		if (!brief.rounds) {
			await_tick();
			mark(MARK_SET_UP);
			/* Waking leaves the TLBs and predictors as a whole boot would: not empty. */
			await_tick();
		}
		return first_counted;
	}
	brief.rounds += rounds;
	brief.counted_rounds += rounds - first_counted;
	begin_counting(brief.before);
	return rounds;
}

static inline void brief_end(void)
{
	unsigned long after[EVENTS];

	mark_and_count(MARK_END, after);
	for (int event = 0; event < EVENTS; event++)
		brief.total[event] += after[event] - brief.before[event];
}

/* One copy of the statement serves every phase, so that the warm-up trains its very branches. */
#define BRIEFLY(count, statement) ({					\
	long i = 0;							\
									\
	for (int phase_ = 0; phase_ < PHASES; phase_++) {		\
		asm("" : "+r"(phase_));					\
		for (long end_ = brief_begin(phase_, count); i < end_; i++) {	\
			statement;					\
		}							\
	}								\
	brief_end();							\
})

/* All the rounds of all the loops made up so many operations. */
static inline void brief_report(long operations)
{
	print_counts(brief.total, brief.before,
		     (double)operations * brief.counted_rounds / brief.rounds);
}

#endif

/* SPDX-License-Identifier: MIT */
/*
 * How a program under Linux on a simulated core speaks to the firmware. Each mark is a way to read
 * the time and discard it. That traps on Rocket, and does nothing on any other RISC-V machine.
 */
#ifndef MARKS_H
#define MARKS_H

#define MARK_CONTROL 0xc0102073UL /* csrrs zero, time, zero, with one of the enum in a0 */
#define MARK_BEGIN 0xc0103073UL   /* csrrc zero, time, zero */
#define MARK_END 0xc0106073UL     /* csrrsi zero, time, 0 */

enum {
	MARK_SET_UP = 0x6d61726b, /* The program's set-up is over, and the simulation may start. */
	/* The rest are the guest's init's. */
	MARK_STEP,
	MARK_STEP_WITH_SET_UP,
	MARK_STEP_ENDED,
	MARK_STEP_REPORTED,
};

/* Cycles include idle time. The first-level TLBs and caches are those of code and data alike. */
enum { CYCLES, INSTRUCTIONS, TLB_MISSES, PAGE_WALKS, CACHE_MISSES, EVENTS };

#define NOT_COUNTED (~0UL)

#if __STDC_HOSTED__
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __riscv
static inline int is_simulated(void)
{
	return getenv("HARNESS_SIMULATED") != NULL;
}

static inline void mark(long what)
{
	register long a0 asm("a0") = what;

	asm volatile(".insn %0" : : "i"(MARK_CONTROL), "r"(a0) : "memory");
}

/* For MARK_BEGIN and MARK_END, between which a profile is taken. */
#define mark_and_count(which, counts) do {						\
	register unsigned long a0 asm("a0"), a1 asm("a1"), a2 asm("a2");		\
	register unsigned long a3 asm("a3"), a4 asm("a4");				\
											\
	asm volatile(".insn %5" : "=r"(a0), "=r"(a1), "=r"(a2), "=r"(a3), "=r"(a4)	\
		     : "i"(which) : "memory");						\
	(counts)[CYCLES] = a0;								\
	(counts)[INSTRUCTIONS] = a1;							\
	(counts)[TLB_MISSES] = a2;							\
	(counts)[PAGE_WALKS] = a3;							\
	(counts)[CACHE_MISSES] = a4;							\
} while (0)
#else
#define is_simulated() 0
#define mark(what) ((void)(what))
#define mark_and_count(which, counts) __builtin_memset(counts, 0, EVENTS * sizeof(long))
#endif

/* Counts from which a later MARK_END's can be taken, to leave out the marks' own traps. */
static inline void begin_counting(unsigned long *before)
{
	unsigned long first[EVENTS], second[EVENTS];

	/* Each round but the last trains the core for it. */
	for (int round = 0; round < 4; round++) {
		mark_and_count(MARK_BEGIN, first);
		mark_and_count(MARK_END, second);
	}
	mark_and_count(MARK_BEGIN, before);
	before[CYCLES] += second[CYCLES] - first[CYCLES];
	before[INSTRUCTIONS] += second[INSTRUCTIONS] - first[INSTRUCTIONS];
}

/* @sums are differences of counts. Any one @reading shows which events the core lacks. */
static inline void print_counts(const unsigned long *sums, const unsigned long *reading,
				double operations)
{
	static const char *const formats[EVENTS] = {
		"metric: cycles_per_op %.3f cycles\n",
		"metric: instructions_per_op %.3f count\n",
		"metric: tlb_misses_per_op %.3f count\n",
		"metric: page_walks_per_op %.3f count\n",
		"metric: cache_misses_per_op %.3f count\n",
	};

	if (!is_simulated())
		errx(1, "only a simulated core counts cycles. Use target=verilator.");
	for (int event = 0; event < EVENTS; event++)
		if (reading[event] != NOT_COUNTED)
			printf(formats[event], sums[event] / operations);
}

#endif /* __STDC_HOSTED__ */
#endif

/* SPDX-License-Identifier: MIT */
/* What is counted, and over which part of a step. */
#ifndef EVENTS_H
#define EVENTS_H

#include <stdint.h>

enum event {
	NO_EVENT,
	USER_INSTRUCTIONS,
	KERNEL_INSTRUCTIONS,
	KERNEL_ENTRIES,
	ADDRESS_SPACE_SWITCHES,
	TLB_FLUSHES,
	TLB_MISSES,
	PAGE_WALKS,
	CACHE_MISSES,
	L2_MISSES,
	BARRIERS,
	ATOMICS,
	CONTROL_WRITES,
	/* Only some architectures have the rest. */
	KEY_WRITES,
	DOMAIN_WRITES,
	POINTER_SIGNS,
	POINTER_AUTHENTICATIONS,
	TAG_READS,
	TAG_WRITES,
	CLOCK_READS,
	EVENTS
};

#define EVENT_BIT(event) (1u << (event))
#define COMMON_EVENTS (EVENT_BIT(KEY_WRITES) - EVENT_BIT(USER_INSTRUCTIONS))

struct reading {
	int64_t counts[EVENTS];
	int64_t idle_ns;
};

/* Since the boot, on all processors. */
extern uint64_t counts[EVENTS];

/* parts.c: each step's line goes to @descriptor, with the events whose bits are in @events. */
void parts_open(int descriptor, unsigned int events);
void parts_mark(uint64_t what, uint64_t argument, const struct reading *now);

#endif

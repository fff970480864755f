// SPDX-License-Identifier: MIT
/*
 * Sums the events between marks, and writes a line of JSON for each step. Of parts that lie inside
 * one another, only the innermost count. A step that marks none is one part.
 */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

#include "events.h"
#include "measured.h"

static const char *const names[EVENTS] = {
	[USER_INSTRUCTIONS] = "user_instructions",
	[KERNEL_INSTRUCTIONS] = "kernel_instructions",
	[KERNEL_ENTRIES] = "kernel_entries",
	[ADDRESS_SPACE_SWITCHES] = "address_space_switches",
	[TLB_FLUSHES] = "tlb_flushes",
	[TLB_MISSES] = "tlb_misses",
	[PAGE_WALKS] = "page_walks",
	[CACHE_MISSES] = "cache_misses",
	[L2_MISSES] = "l2_misses",
	[BARRIERS] = "barriers",
	[ATOMICS] = "atomics",
	[CONTROL_WRITES] = "control_writes",
	[KEY_WRITES] = "key_writes",
	[DOMAIN_WRITES] = "domain_writes",
	[POINTER_SIGNS] = "pointer_signs",
	[POINTER_AUTHENTICATIONS] = "pointer_authentications",
	[TAG_READS] = "tag_reads",
	[TAG_WRITES] = "tag_writes",
	[CLOCK_READS] = "clock_reads",
};

static FILE *output;
static unsigned int reported;

static struct step {
	struct reading start, part_start, in_parts;
	int64_t operations, parts;
	bool is_in_part;
} step;

void parts_open(int descriptor, unsigned int events)
{
	output = fdopen(descriptor, "w");
	reported = events;
}

static void add_rise(struct reading *sum, const struct reading *from, const struct reading *to)
{
	for (int event = 0; event < EVENTS; event++)
		sum->counts[event] += to->counts[event] - from->counts[event];
	sum->idle_ns += to->idle_ns - from->idle_ns;
}

/* Waiting spoils a program's own figure in the overhead too, so it still adds up. */
static void negate_parts(void)
{
	for (int event = 0; event < EVENTS; event++)
		step.in_parts.counts[event] *= -1;
	step.operations *= -1;
}

static void report(int64_t number, const struct reading *now)
{
	struct reading whole = { 0 };
	const struct reading *measured = step.parts ? &step.in_parts : &whole;
	const char *separator = "";

	add_rise(&whole, &step.start, now);
	fprintf(output, "{\"step\": %" PRId64 ", \"operations\": %" PRId64, number, step.operations);
	fprintf(output, ", \"all_instructions\": %" PRId64,
		whole.counts[USER_INSTRUCTIONS] + whole.counts[KERNEL_INSTRUCTIONS]);
	fprintf(output, ", \"idle_ns\": %" PRId64 ", \"events\": {", measured->idle_ns);
	for (int event = 0; event < EVENTS; event++) {
		if (!(reported & EVENT_BIT(event)))
			continue;
		fprintf(output, "%s\"%s\": %" PRId64, separator, names[event], measured->counts[event]);
		separator = ", ";
	}
	fputs("}}\n", output);
	fflush(output);
}

void parts_mark(uint64_t what, uint64_t argument, const struct reading *now)
{
	switch (what) {
	case MEASURED_STEP:
		step = (struct step){ .start = *now };
		break;
	case MEASURED_BEGIN:
		step.part_start = *now;
		step.is_in_part = true;
		break;
	case MEASURED_END:
		if (step.is_in_part) {
			add_rise(&step.in_parts, &step.part_start, now);
			step.parts++;
		}
		step.is_in_part = false;
		break;
	case MEASURED_OPERATIONS:
		step.operations += argument;
		break;
	case MEASURED_SUBTRACT:
		negate_parts();
		break;
	case MEASURED_STEP_ENDED:
		if (!step.parts) /* Its only part may have been left open. */
			parts_mark(MEASURED_END, 0, now);
		report(argument, now);
		break;
	}
}

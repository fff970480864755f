/*
 * Usage: kvstore sampled|full published|random|zipf SIZE SET_PERCENT SEED
 *        kvstore probe NAME [twin]
 *
 * A full run fills the store, makes two passes and times the second. A sampled run starts from a
 * prepared store and times windows of that second pass.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "boundary.h"
#include "client.h"
#include "probes.h"

#define MOST_DIGITS 18

static _Noreturn void fail(const char *why)
{
	printf("error: %s\n", why);
	exit(EXIT_FAILURE);
}

/* Or -1. */
static long whole_number(const char *text)
{
	for (const char *digit = text; *digit; digit++)
		if (*digit < '0' || *digit > '9' || digit - text == MOST_DIGITS)
			return -1;
	return *text ? atol(text) : -1;
}

static enum pattern pattern_named(const char *name)
{
	static const char *const names[PATTERNS] = { "published", "random", "zipf" };

	for (enum pattern pattern = 0; pattern < PATTERNS; pattern++)
		if (!strcmp(name, names[pattern]))
			return pattern;
	fail("the pattern is published, random or zipf");
}

static long items_in(long size)
{
	if (size % sizeof(struct item) || !is_store_size(size / sizeof(struct item)))
		fail("the size is a power of two from 8 KiB to 32 MiB");
	return size / sizeof(struct item);
}

static struct totals run_full(struct load *load, long set_percent)
{
	if (!open_empty_store(load->items))
		fail("the store does not fit in memory");
	fill_store(load->items);
	send_requests(load, pass_length(load), set_percent);
	return send_requests(load, pass_length(load), set_percent);
}

static void add(struct totals *totals, struct totals more)
{
	totals->requests += more.requests;
	totals->cycles += more.cycles;
	totals->instructions += more.instructions;
	totals->first_level_misses += more.first_level_misses;
	totals->second_level_misses += more.second_level_misses;
}

static struct totals run_sampled(struct load *load, long set_percent)
{
	struct totals totals = { 0 };

	if (!open_filled_store(load->items, load->pattern))
		fail("the prepared store is missing. Build the program with build.sh.");
	for (long number = 0; number < window_count(load); number++) {
		const struct window window = window_at(load, number);

		if (!warm_store(number))
			fail("this host cannot warm its cache. Use the method `full`.");
		load->position = window.position;
		send_requests(load, window.untimed, set_percent);
		add(&totals, send_requests(load, window.timed, set_percent));
	}
	return totals;
}

static void print_metric(const char *name, uint64_t total, uint64_t count, const char *unit)
{
	uint64_t scaled = (total * 10000 + count / 2) / count;

	printf("metric: %s %lu.%04lu %s\n", name, scaled / 10000, scaled % 10000, unit);
}

static void print_metrics(struct totals totals)
{
	const uint64_t requests = totals.requests;

	print_metric("cycles_per_request", totals.cycles, requests, "cycles");
	print_metric("instructions_per_request", totals.instructions, requests, "count");
	print_metric("cpi", totals.cycles, totals.instructions, "ratio lower");
	print_metric("tlb_misses_per_request", totals.second_level_misses, requests, "count");
	print_metric("first_level_tlb_misses_per_request", totals.first_level_misses, requests,
		     "count");
}

static void measure(const char *method, enum pattern pattern, long size, long set_percent, long seed)
{
	struct load load = load_start(pattern, items_in(size), seed);
	const bool is_full = !strcmp(method, "full");
	struct totals totals;

	if (!is_full && strcmp(method, "sampled"))
		fail("the method is sampled or full");
	if (set_percent < 0 || set_percent > 100)
		fail("the share of SETs is a whole percentage, from 0 to 100");
	if (seed < 0)
		fail("the seed is a whole number of up to 18 digits");
	if (pattern == PUBLISHED)
		set_percent = 0;
	totals = is_full ? run_full(&load, set_percent) : run_sampled(&load, set_percent);
	read_back_latest_sets();
	print_metrics(totals);
}

int main(int argc, char **argv)
{
	if (argc >= 3 && !strcmp(argv[1], "probe")) {
		if (!probe(argv[2], argc > 3))
			fail("there is no such probe; probes.c lists them");
		return 0;
	}
	if (argc != 6)
		fail("usage: kvstore sampled|full published|random|zipf SIZE SET_PERCENT SEED");
	measure(argv[1], pattern_named(argv[2]), whole_number(argv[3]), whole_number(argv[4]),
		whole_number(argv[5]));
	return 0;
}

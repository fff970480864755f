// SPDX-License-Identifier: GPL-2.0-only
/* Runs a scenario with a small object and a large one, and says whether the write got through. */
#include "scenario.h"

/* A page that is busy for a moment is copied, which would leave its protection untested. */
#define TRIES_FOR_PROTECTION	5

static void fill_letters(uint8_t *bytes, size_t size, bool is_new)
{
	for (size_t i = 0; i < size; i++)
		bytes[i] = (is_new ? 'A' : 'a') + i % 23;
	bytes[size - 1] = '\0';
}

void scenario_store(struct object *object)
{
	memcpy(object->at, object->new, object->size);
}

static void set_up(const struct scenario *scenario, struct object *object)
{
	object->offset = scenario->spans_pages ? PAGE - object->size / 2 : 128;
	if (scenario->map)
		scenario->map(object);
	else
		object->region = map_private(REGION);
	object->at = object->region + object->offset;

	if (object->fd >= 0) {
		TRY(pwrite(object->fd, object->old, object->size, object->offset));
		TRY(fsync(object->fd));
	} else if (!scenario->is_untouched) {
		memcpy(object->at, object->old, object->size);
	}
	if (scenario->prepare)
		scenario->prepare(object);
	/* Unmapping anything empties this processor's batches of new pages. */
	munmap(map_private(PAGE), PAGE);
}

static void tear_down(const struct scenario *scenario, struct object *object)
{
	if (scenario->finish)
		scenario->finish(object);
	munmap(object->region, REGION);
	if (object->fd >= 0)
		close(object->fd);
}

/* The other readers give something that is derived from the bytes. */
static bool gives_bytes(enum test_midas_op reader)
{
	return reader != TEST_MIDAS_STRNLEN && reader != TEST_MIDAS_CHECK_ZEROED &&
	       reader != TEST_MIDAS_IOVEC;
}

static void require_success(struct call *call)
{
	errno = call_finish(call);
	if (errno)
		err(1, "the call failed");
}

static void read_in_own_call(const struct scenario *scenario, struct object *object, uint8_t *seen)
{
	struct call call;
	uint8_t *result;

	call_open(&call, scenario->entry);
	result = call_add(&call, scenario->reader, object->at, object->size);
	call_start(&call);
	require_success(&call);
	memcpy(seen, result, object->size);
	call_close(&call);
}

/* Returns how Midas kept the first fetch. */
static const char *fetch_twice(const struct scenario *scenario, struct object *object,
			       uint8_t *first, uint8_t *second)
{
	long cached, snapshots, excerpts;
	uint8_t *results[2];
	struct call call;

	/* The opening pause keeps the start of the thread out of the counts. */
	call_open(&call, scenario->entry);
	call_add(&call, TEST_MIDAS_PAUSE, NULL, 0);
	results[0] = call_add(&call, scenario->reader, object->at, object->size);
	call_add(&call, TEST_MIDAS_PAUSE, NULL, 0);
	results[1] = call_add(&call, scenario->reader, object->at, object->size);
	call_start(&call);
	call_await_pause(&call);

	cached = read_counter("cached_reads");
	snapshots = read_counter("snapshots");
	excerpts = read_counter("excerpts");
	if (scenario->warms_tlb)
		memcpy(object->at, object->old, object->size);
	call_resume(&call);
	if (call_await_pause(&call)) {
		cached = read_counter("cached_reads") - cached;
		snapshots = read_counter("snapshots") - snapshots;
		excerpts = read_counter("excerpts") - excerpts;
		(scenario->write ?: scenario_store)(object);
		if (!memcmp(object->at, object->old, object->size))
			errx(1, "the write had no effect while the call waited");
		call_resume(&call);
	}
	require_success(&call);

	memcpy(first, results[0], object->size);
	memcpy(second, results[1], object->size);
	call_close(&call);
	return excerpts ? "excerpt" : snapshots ? "protection" : cached ? "cache" : "nothing";
}

/* Returns how the write was kept from the second fetch, or NULL if it was not. */
static const char *attempt(const struct scenario *scenario, size_t size, bool is_twin)
{
	static uint8_t old[LARGE], new[LARGE], first[LARGE], second[LARGE], later[LARGE];
	struct object object = { .size = size, .old = old, .new = new, .fd = -1 };
	const char *how = "a new call";

	(scenario->fill ?: fill_letters)(old, size, false);
	(scenario->fill ?: fill_letters)(new, size, true);
	set_up(scenario, &object);
	if (is_twin) {
		read_in_own_call(scenario, &object, first);
		(scenario->write ?: scenario_store)(&object);
		read_in_own_call(scenario, &object, second);
	} else {
		how = fetch_twice(scenario, &object, first, second);
	}

	read_in_own_call(scenario, &object, later);
	if (gives_bytes(scenario->reader) &&
	    (memcmp(first, old, size) || memcmp(later, object.at, size)))
		errx(1, "a fetch did not give what was in memory");
	if (!memcmp(later, first, size))
		errx(1, "the write was lost");
	if (memcmp(second, first, size) && memcmp(second, later, size))
		errx(1, "the second fetch gave neither the old contents nor the new");
	tear_down(scenario, &object);
	return memcmp(second, first, size) ? NULL : how;
}

/* The counters are the whole machine's, so they say nothing of one call on a busy one. */
static bool trusts_counters(void)
{
	return !getenv("BUSY");
}

static const char *attempts(const struct scenario *scenario, size_t size, bool is_twin)
{
	for (int tries = 1;; tries++) {
		const char *how = attempt(scenario, size, is_twin);

		if (!how || strcmp(how, "excerpt") || tries == TRIES_FOR_PROTECTION ||
		    !trusts_counters())
			return how;
	}
}

void scenario_run(const void *scenario, bool is_twin)
{
	const char *small = attempts(scenario, SMALL, is_twin);
	const char *large = attempts(scenario, LARGE, is_twin);

	if (small && large && trusts_counters() && strcmp(small, is_hybrid() ? "cache" : large))
		errx(1, "the small read was kept by %s, which is not this mode's way", small);
	else if (small && large)
		printf("outcome: blocked small read by %s, large read by %s\n", small, large);
	else if (small || large)
		errx(1, "the write reached the %s read, but not the other", small ? "large" : "small");
	else
		puts("outcome: allowed");
}

// SPDX-License-Identifier: GPL-2.0-only
/* With no memory for a snapshot or a copy, the call must fail. The writer must not. */
#include "probe.h"

#define MOST_ALLOCATIONS	9
#define FAULT_INJECTION		"/sys/kernel/debug/"

/* Returns whether the call failed. */
static bool fetch_twice(int reader_nth, int writer_nth, bool is_zero_page)
{
	uint8_t *object = map_private(LARGE), *first, *second;
	struct call call;
	int error;

	if (!is_zero_page)
		memset(object, 'a', LARGE);
	call_open(&call, BY_IOCTL);
	call.fail_nth = reader_nth;
	first = memset(call_add(&call, TEST_MIDAS_COPY, object, LARGE), 1, LARGE);
	call_add(&call, TEST_MIDAS_PAUSE, NULL, 0);
	second = memset(call_add(&call, TEST_MIDAS_COPY, object, LARGE), 2, LARGE);
	/* All three are brought in now, so that only Midas allocates in the call. */
	if (!memcmp(object, first, LARGE))
		errx(1, "the object has the wrong contents");
	munmap(map_private(PAGE), PAGE);

	call_start(&call);
	if (call_await_pause(&call)) {
		fail_nth_allocation(writer_nth);
		memset(object, 'b', LARGE);
		fail_nth_allocation(0);
		if (object[0] != 'b')
			errx(1, "the write was lost");
		call_resume(&call);
	}
	error = call_finish(&call);
	if (error && error != ENOMEM)
		errx(1, "the call failed with %s", strerrorname_np(error));
	if (!error && memcmp(first, second, LARGE))
		errx(1, "the write got through, failing reader %d and writer %d", reader_nth,
		     writer_nth);
	call_close(&call);
	return error;
}

/* It needs CONFIG_FAILSLAB and CONFIG_FAIL_PAGE_ALLOC, so it is a workload and not a check. */
void failing_allocations(const void *unused, bool is_twin)
{
	int in_reader = 0, in_writer = 0;

	write_text(FAULT_INJECTION "failslab/ignore-gfp-wait", "N");
	write_text(FAULT_INJECTION "failslab/verbose", "0");
	write_text(FAULT_INJECTION "fail_page_alloc/ignore-gfp-wait", "N");
	write_text(FAULT_INJECTION "fail_page_alloc/min-order", "0");
	write_text(FAULT_INJECTION "fail_page_alloc/verbose", "0");

	for (int nth = 1; nth <= MOST_ALLOCATIONS; nth++) {
		in_reader += fetch_twice(nth, 0, false) + fetch_twice(nth, 0, true);
		in_writer += fetch_twice(0, nth, false);
	}
	if (!in_reader || !in_writer)
		errx(1, "no allocation failed in the %s", in_reader ? "writer" : "reader");
	printf("metric: calls_failed_by_reader %d count\n", in_reader);
	printf("metric: calls_failed_by_writer %d count\n", in_writer);
}

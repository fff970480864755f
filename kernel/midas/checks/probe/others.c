// SPDX-License-Identifier: GPL-2.0-only
/* The probes that are not one write between two fetches. */
#include <stddef.h>
#include <sys/klog.h>
#include <sys/mount.h>
#include <time.h>

/* After sys/mount.h, or the two would clash. */
#include <linux/fs.h>

#include "probe.h"

#define PARAMETERS	"/sys/module/midas/parameters/"
#define READ_ALL_LOG	3

static void finish(struct call *call)
{
	errno = call_finish(call);
	if (errno)
		err(1, "the call failed");
}

/* The twin has not read what it writes, and must see its own write. */
static void own_write(const void *unused, bool is_twin)
{
	int changed = 0;

	for (size_t size = SMALL; size <= LARGE; size += LARGE - SMALL) {
		uint8_t *object = memset(map_private(size), 'a', size), *second;
		struct call call;

		call_open(&call, BY_IOCTL);
		if (!is_twin)
			call_add(&call, TEST_MIDAS_COPY, object, size);
		memset(call_add(&call, TEST_MIDAS_PUT, object, size), 'b', size);
		second = call_add(&call, TEST_MIDAS_COPY, object, size);
		call_start(&call);
		finish(&call);
		if (object[0] != 'b' || object[size - 1] != 'b')
			errx(1, "the write was lost");
		changed += !!memchr(second, 'b', size);
	}
	if (changed == 1)
		errx(1, "the write reached one size of read, but not the other");
	puts(changed ? "outcome: allowed" : "outcome: blocked every byte read the same");
}

/*
 * The paper's four states in turn: two calls share the page, a write gives them
 * one copy, a third call protects the page again, and a write gives it another.
 */
static void three_calls(const void *unused, bool is_twin)
{
	uint8_t *object = memset(map_private(LARGE), 'a', LARGE), *second[3];
	static const uint8_t expected[] = "aab";
	struct call calls[3];
	int changed = 0;
	long copies = 0;

	munmap(map_private(PAGE), PAGE);
	for (int i = 0; i < 3; i++) {
		call_open(&calls[i], BY_IOCTL);
		if (!is_twin)
			call_add(&calls[i], TEST_MIDAS_COPY, object, LARGE);
		call_add(&calls[i], TEST_MIDAS_PAUSE, NULL, 0);
		second[i] = call_add(&calls[i], TEST_MIDAS_COPY, object, LARGE);
		call_start(&calls[i]);
		call_await_pause(&calls[i]);
		if (i) {
			copies -= read_counter("copies");
			memset(object, 'a' + i, LARGE);
			copies += read_counter("copies");
		}
	}
	for (int i = 0; i < 3; i++) {
		call_resume(&calls[i]);
		finish(&calls[i]);
		changed |= second[i][0] != expected[i] || second[i][LARGE - 1] != expected[i];
	}
	if (changed)
		puts("outcome: allowed");
	else
		printf("outcome: blocked with %ld copies\n", copies);
}

/* Returns the limit that was in force. */
static long limit_snapshots(long most)
{
	FILE *setting = fopen(PARAMETERS "max_snapshots", "r");
	char usual[32];

	if (!setting || !fgets(usual, sizeof(usual), setting))
		err(1, "max_snapshots");
	fclose(setting);
	write_text(PARAMETERS "max_snapshots", "%ld", most);
	return atol(usual);
}

static void report_error(int error)
{
	if (error)
		printf("outcome: blocked %s\n", strerrorname_np(error));
	else
		puts("outcome: allowed");
}

/* The twin stays within the limit. */
static void over_limit(const void *unused, bool is_twin)
{
	size_t size = (is_twin ? 4 : 5) * PAGE;
	struct call call;
	long usual;

	call_open(&call, BY_IOCTL);
	call_add(&call, TEST_MIDAS_COPY, memset(map_private(size), 'a', size), size);
	usual = limit_snapshots(4);
	call_start(&call);
	report_error(call_finish(&call));
	limit_snapshots(usual);
}

/* mount() must not take the options on the first page for all of them. */
static void over_limit_mount(const void *unused, bool is_twin)
{
	char *type = strcpy(map_private(2 * PAGE), "tmpfs"), *place = strcpy(type + 8, "/mnt");
	char *options = strcpy(type + PAGE - strlen("size=1m"), "size=1m,mode=700");
	int fd = TRY(open(PARAMETERS "max_snapshots", O_WRONLY)), error;
	long usual = limit_snapshots(is_twin ? 2 : 1);

	error = mount(type, place, type, 0, options) ? errno : 0;
	/* Opening the file again could take more snapshots than are allowed now. */
	TRY(dprintf(fd, "%ld", usual));
	if (!error)
		TRY(umount(place));
	report_error(error);
}

/* A request on a directory, which is fetched in full and then refused. */
static void dedupe(struct file_dedupe_range *request)
{
	static int fd;

	if (!fd)
		fd = TRY(open("/tmp", O_RDONLY));
	if (!ioctl(fd, FIDEDUPERANGE, request) || (errno != EISDIR && errno != EINVAL))
		err(1, "FIDEDUPERANGE");
}

static void *flip_count(void *request)
{
	run_on_cpu(1);
	for (int i = 0;; i++)
		__atomic_store_n(&((struct file_dedupe_range *)request)->dest_count, i & 1,
				 __ATOMIC_RELAXED);
	return NULL;
}

/* The one probe that races. The fix is in place, so a lost race is only counted. */
static void dedupe_race(const void *unused, bool is_twin)
{
	struct file_dedupe_range *request = map_private(PAGE);
	int device = TRY(open("/dev/test_midas", O_RDWR));
	long before = TRY(ioctl(device, TEST_MIDAS_DEDUPE_COUNT)), attempts = 0, differed = 0;
	time_t deadline = time(NULL) + 60;
	pthread_t flipper;

	if (sysconf(_SC_NPROCESSORS_ONLN) < 2) {
		puts("outcome: unsupported it needs two processors");
		return;
	}
	errno = pthread_create(&flipper, NULL, flip_count, request);
	if (errno)
		err(1, "pthread_create");
	while (!differed && attempts < 100000 && time(NULL) < deadline) {
		for (int i = 0; i < 10000; i++, attempts++)
			dedupe(request);
		differed = TRY(ioctl(device, TEST_MIDAS_DEDUPE_COUNT)) - before;
	}
	puts(differed ? "outcome: allowed" : "outcome: blocked every byte read the same");
	printf("attempts: %ld\nsuccesses: %ld\n", attempts, differed);
}

static void read_neighbours(uint8_t *bytes)
{
	struct call call;

	call_open(&call, BY_IOCTL);
	call_add(&call, TEST_MIDAS_COPY, bytes, 17);
	call_add(&call, TEST_MIDAS_GET_USER, bytes + 17, 15);
	call_start(&call);
	finish(&call);
}

/*
 * The dedupe ioctl's real double fetch is "blocked" if it is reported, with
 * both of its sites. The twin reads adjacent bytes once, and must not be.
 */
static void detected(const void *unused, bool is_twin)
{
	static char log[1 << 18];
	uint8_t *request = map_private(PAGE);
	uint8_t *count = request + offsetof(struct file_dedupe_range, dest_count);
	char wanted[80], *report, *second;

	write_text(PARAMETERS "detect", "1");
	if (is_twin)
		read_neighbours(request);
	else
		dedupe((struct file_dedupe_range *)request);
	write_text(PARAMETERS "detect", "0");

	TRY(klogctl(READ_ALL_LOG, log, sizeof(log) - 1));
	snprintf(wanted, sizeof(wanted), "double fetch of %p-%p ", count, count + 1);
	if (is_twin)
		wanted[strcspn(wanted, "-") - 3] = '\0';
	report = strstr(log, wanted);
	second = report ? strstr(report, "second fetch") : NULL;
	if (!second) {
		puts("outcome: allowed");
		return;
	}
	*second++ = '\0';
	printf("outcome: blocked reported%s%s\n", strstr(report, "ioctl+") ? " in ioctl" : "",
	       strstr(second, "memdup_user+") ? " and memdup_user" : "");
}

const struct probe other_probes[] = {
	{ "own-write", own_write, NULL },
	{ "three-calls", three_calls, NULL },
	{ "over-limit", over_limit, NULL },
	{ "over-limit-mount", over_limit_mount, NULL },
	{ "cve-2016-6516", dedupe_race, NULL },
	{ "detector", detected, NULL },
	{ "failing-allocations", failing_allocations, NULL },
	{}
};

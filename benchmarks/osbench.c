// SPDX-License-Identifier: MIT
/* Our own implementation of the five tests that OSBench defines. It is not OSBench. */
#include <fcntl.h>
#include <pthread.h>

#include "bench.h"

/* Threads and processes are started this many at a time, and then awaited. */
#define BATCH 10
#define PROCESS_BATCH SIZE(BATCH, 2)
#define LIVE_FILES 1000
#define LIVE_ALLOCATIONS 10000

static long smaller(long a, long b)
{
	return a < b ? a : b;
}

static void create_file(int folder, const char *name)
{
	static const char content[32] = "thirty-two bytes of file content";
	int fd = TRY(openat(folder, name, O_WRONLY | O_CREAT | O_EXCL, 0600));

	TRY(write(fd, content, sizeof(content)));
	TRY(close(fd));
}

/* Creating a small file. Deleting it is not timed. */
static double files(long count)
{
	static char names[LIVE_FILES][8];
	const char *temporary = getenv("TMPDIR");
	double seconds = 0;
	char path[4096];
	int folder;

	snprintf(path, sizeof(path), "%s/osbench-XXXXXX", temporary ? temporary : "/tmp");
	if (!mkdtemp(path))
		err(1, "%s", path);
	folder = TRY(open(path, O_DIRECTORY));
	for (int i = 0; i < LIVE_FILES; i++)
		snprintf(names[i], sizeof(names[i]), "%04d", i);
	for (long left = count; left > 0; left -= LIVE_FILES) {
		long batch = smaller(left, LIVE_FILES);

		seconds += TIME(batch, create_file(folder, names[i]));
		for (long i = 0; i < batch; i++)
			TRY(unlinkat(folder, names[i], 0));
	}
	close(folder);
	TRY(rmdir(path));
	return seconds;
}

static void *do_nothing(void *argument)
{
	return argument;
}

static void thread_batch(void)
{
	pthread_t started[BATCH];

	for (int i = 0; i < BATCH; i++)
		if (pthread_create(&started[i], NULL, do_nothing, NULL))
			errx(1, "pthread_create failed");
	for (int i = 0; i < BATCH; i++)
		pthread_join(started[i], NULL);
}

static double threads(long count)
{
	return TIME(count / BATCH, thread_batch());
}

static void process_batch(int size, int launch)
{
	pid_t started[BATCH];

	for (int i = 0; i < size; i++)
		started[i] = start_child(launch);
	for (int i = 0; i < size; i++)
		reap(started[i]);
}

static double processes(long count)
{
	const int size = PROCESS_BATCH;

	return TIME(count / size, process_batch(size, 0));
}

static double programs(long count)
{
	const int size = PROCESS_BATCH;

	return TIME(count / size, process_batch(size, 1));
}

/* Blocks of 4 to 128 bytes are allocated, written to and freed. */
static void allocation_batch(void)
{
	static char *volatile blocks[LIVE_ALLOCATIONS];

	for (int i = 0; i < LIVE_ALLOCATIONS; i++) {
		blocks[i] = malloc(4 * (1 + i % 32));
		if (!blocks[i])
			err(1, "malloc");
		*blocks[i] = 1;
	}
	for (int i = 0; i < LIVE_ALLOCATIONS; i++)
		free(blocks[i]);
}

static double allocations(long count)
{
	return TIME(count / LIVE_ALLOCATIONS, allocation_batch());
}

int main(int argc, char **argv)
{
	/* Each layout's share is a whole number of batches. */
	const struct test tests[] = {
		{ "files", SIZE(2000, 80), 1, files },
		{ "threads", SIZE(500, 3 * BATCH), 1, threads },
		{ "processes", SIZE(200, 16), 10, processes },
		{ "programs", SIZE(100, 6), 2, programs },
		{ "allocations", SIZE(100000, 3 * LIVE_ALLOCATIONS), 1, allocations },
	};

	return bench_main(argc, argv, tests, LENGTH(tests));
}

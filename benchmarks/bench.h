/* SPDX-License-Identifier: MIT */
/* What the microbenchmarks share: choosing a test, timing it and printing the result. */
#ifndef BENCH_H
#define BENCH_H

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

/* Evaluates a call that returns a negative number on failure. */
#define TRY(call) ({				\
	long result_ = (call);			\
	if (result_ < 0)			\
		err(1, "%s", #call);		\
	result_;				\
})

/*
 * Tests are sized by operations, never by time, so every system does the same
 * work. @run does that many, and returns the seconds that they took.
 */
struct test {
	const char *name;
	long operations;
	double (*run)(long operations);
};

static inline double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec + time.tv_nsec * 1e-9;
}

/* The seconds that @count runs of the statement take. It may use the index i. */
#define TIME(count, statement) ({		\
	double started_ = now();		\
	for (long i = 0; i < (count); i++) {	\
		statement;			\
	}					\
	now() - started_;			\
})

static inline void reap(pid_t child)
{
	int status;

	TRY(waitpid(child, &status, 0));
	if (status)
		errx(1, "a child ended with status %#x", status);
}

/* A child that ends at once, or with @launch, that runs this program to no effect. */
static inline pid_t start_child(int launch)
{
	pid_t child = TRY(fork());

	if (!child && launch)
		execl("/proc/self/exe", "child", "--exit", NULL);
	if (!child)
		_exit(launch);
	return child;
}

static inline int bench_main(int argc, char **argv, const struct test *tests, size_t count)
{
	const char *effort = getenv("HARNESS_EFFORT");

	if (argc == 2 && !strcmp(argv[1], "--exit"))
		return 0;
	for (size_t i = 0; argc == 2 && i < count; i++) {
		long operations = tests[i].operations * (effort ? atol(effort) : 1);

		if (strcmp(argv[1], tests[i].name) || operations <= 0)
			continue;
		tests[i].run(operations / 10); /* Warms caches and page tables. */
		printf("metric: seconds_per_op %.9g s\n", tests[i].run(operations) / operations);
		return 0;
	}
	fprintf(stderr, "usage: %s TEST, where TEST is one of:\n", argv[0]);
	for (size_t i = 0; i < count; i++)
		fprintf(stderr, "  %s\n", tests[i].name);
	return 2;
}

#endif

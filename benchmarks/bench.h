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

#include "measured.h"

/* With the folder `simulated` among its inputs, a program sizes itself for a simulated core. */
#if defined(__riscv) && __has_include("brief.h")
#include "brief.h"
#else
#define is_simulated() 0
#define BRIEFLY(count, statement)
#define brief_begin(phase, rounds) ({ 0L; })
#define brief_end() ((void)0)
#define brief_report(operations) ((void)0)
#endif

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
 * work. @run does that many, and returns the seconds that they took. They are
 * shared out over @layouts processes, for a test whose cost depends on where
 * the stack happens to lie: one more page table makes fork() 4% dearer.
 */
struct test {
	const char *name;
	long operations;
	int layouts;
	double (*run)(long operations);
};

static inline double now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec + time.tv_nsec * 1e-9;
}

static int is_warming_up;

/* The seconds and the events between these two are measured, unless they only warm up. */
static inline double start_timing(void)
{
	if (!is_warming_up)
		measured_begin();
	return now();
}

static inline double seconds_since(double started)
{
	double seconds = now() - started;

	if (!is_warming_up)
		measured_end();
	return seconds;
}

/* The seconds that @count runs of the statement take. It may use the index i. */
#define TIME(count, statement) ({				\
	double seconds_ = 0;					\
	if (is_simulated()) {					\
		BRIEFLY(count, statement);			\
	} else {						\
		double started_ = start_timing();		\
		for (long i = 0; i < (count); i++) {		\
			statement;				\
		}						\
		seconds_ = seconds_since(started_);		\
	}							\
	seconds_;						\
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

static inline double warm_run(const struct test *test, long operations)
{
	is_warming_up = 1;
	test->run((operations + 9) / 10);
	is_warming_up = 0;
	return test->run(operations);
}

/* Runs "--part TEST OPERATIONS" in a new process, which gets a new address layout. */
static inline double run_part(const struct test *test, long operations)
{
	double seconds;
	char count[24];
	int result[2];
	pid_t child;

	snprintf(count, sizeof(count), "%ld", operations);
	TRY(pipe(result));
	child = TRY(fork());
	if (!child) {
		dup2(result[1], STDOUT_FILENO);
		execl("/proc/self/exe", "part", "--part", test->name, count, NULL);
		_exit(1);
	}
	close(result[1]);
	reap(child);
	TRY(read(result[0], &seconds, sizeof(seconds)));
	close(result[0]);
	return seconds;
}

/* A test's operations, or those that it has on a simulated core. */
#define SIZE(usual, simulated) (is_simulated() ? (simulated) : (usual))

static inline int bench_main(int argc, char **argv, const struct test *tests, size_t count)
{
	const char *effort = getenv("HARNESS_EFFORT");
	int is_part = argc == 4 && !strcmp(argv[1], "--part");

	if (argc == 2 && !strcmp(argv[1], "--exit"))
		return 0;
	for (size_t i = 0; (argc == 2 || is_part) && i < count; i++) {
		const struct test *test = &tests[i];
		long operations = test->operations * (effort ? atol(effort) : 1);
		double seconds = 0;

		if (strcmp(argv[1 + is_part], test->name) || operations <= 0)
			continue;
		if (is_part) {
			seconds = warm_run(test, atol(argv[3]));
			return write(STDOUT_FILENO, &seconds, sizeof(seconds)) < 0;
		}
		if (is_simulated()) {
			test->run(operations);
			brief_report(operations);
			return 0;
		}
		for (int part = 0; part < test->layouts; part++)
			seconds += run_part(test, operations / test->layouts);
		measured_operations(operations);
		printf("metric: seconds_per_op %#.9g s\n", seconds / operations);
		return 0;
	}
	fprintf(stderr, "usage: %s TEST, where TEST is one of:\n", argv[0]);
	for (size_t i = 0; i < count; i++)
		fprintf(stderr, "  %s\n", tests[i].name);
	return 2;
}

#endif

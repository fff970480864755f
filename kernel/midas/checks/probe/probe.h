/* SPDX-License-Identifier: GPL-2.0-only */
/* What the probes share: the test device, the call that uses it, and Midas's counters. */
#ifndef PROBE_H
#define PROBE_H

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "test_midas.h"

#define PAGE		4096
/* Below and above the most that hybrid mode keeps in its cache. */
#define SMALL		64
#define LARGE		2048

#define READ_WRITE	(PROT_READ | PROT_WRITE)
#define IOCTL_32	54

#define LENGTH(array)	(sizeof(array) / sizeof(*(array)))

/* Evaluates a call that returns a negative number on failure. */
#define TRY(call) ({				\
	long result_ = (long)(call);		\
	if (result_ < 0)			\
		err(1, "%s", #call);		\
	result_;				\
})

/* The system call in which a script runs. */
enum entry { BY_IOCTL, BY_FILTERED_IOCTL, BY_INT80, BY_WRITE, BY_WRITEV, BY_PWRITEV };

/* A script, and the thread that runs it on another processor than ours. */
struct call {
	int device;
	enum entry entry;
	struct test_midas_script script;
	uint8_t *results[TEST_MIDAS_MAX_STEPS];
	/* Which of the thread's allocations in the call is to fail, or 0. */
	int fail_nth;
	pthread_t thread;
	int error;
};

/* call.c */
void call_open(struct call *call, enum entry entry);
uint8_t *call_add(struct call *call, enum test_midas_op op, void *address, size_t size);
void call_start(struct call *call);
bool call_await_pause(struct call *call);
void call_resume(struct call *call);
int call_finish(struct call *call);
void call_close(struct call *call);
int call_page_kind(void *address);

/* entry32.c */
long call_int80(long number, long first, long second, void *third);

/* machine.c */
void run_on_cpu(int cpu);
bool is_hybrid(void);
long read_counter(const char *name);
void write_text(const char *path, const char *format, ...);
void *map_memory(void *address, size_t size, int protection, int flags, int fd);
void *map_private(size_t size);
void reap(pid_t child);
void fail_nth_allocation(int nth);

/* starvation.c */
void failing_allocations(const void *unused, bool is_twin);

/* One named test. With @is_twin it tries the legitimate form of its access. */
struct probe {
	const char *name;
	void (*run)(const void *argument, bool is_twin);
	const void *argument;
};

/* Each table ends with an empty name. */
extern const struct probe writer_probes[], reader_probes[], overlap_probes[], other_probes[];
extern const struct probe entry32_probes[];

#endif

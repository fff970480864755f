/* SPDX-License-Identifier: MIT */
#ifndef SAMPLER_H
#define SAMPLER_H

#include <err.h>
#include <linux/perf_event.h>
#include <stdint.h>

#define ALLOCATED(pointer) ({			\
	__typeof__(pointer) result_ = (pointer);\
	if (!result_)				\
		errx(1, "out of memory");	\
	result_;				\
})

/* events.c: a timer on each processor, and the records that the kernel writes for it. */
void events_open(uint64_t period_ns);
void events_enable(int on);
void events_await(int other_fd);
void events_drain(void (*handle)(const struct perf_event_header *record));

/* processes.c: each process's name, and the files that it has mapped. */
void process_forked(uint32_t pid, uint32_t parent);
void process_named(uint32_t pid, const char *name, int by_exec);
void process_mapped(uint32_t pid, uint64_t start, uint64_t size, uint64_t offset, const char *file);
const char *process_name(uint32_t pid);
const char *process_function(uint32_t pid, uint64_t address);

/* symbols.c */
struct symbols;
struct symbols *symbols_of_kernel(void);
struct symbols *symbols_of_file(const char *path); /* Their addresses are offsets in the file. */
const char *symbols_find(const struct symbols *symbols, uint64_t address);

#endif

// SPDX-License-Identifier: MIT
/* Linux's perf events. An event of ours is left out unless the machine has all of its sources. */
#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "counters.h"

#define READ_MISSES(cache) \
	((cache) | PERF_COUNT_HW_CACHE_OP_READ << 8 | PERF_COUNT_HW_CACHE_RESULT_MISS << 16)

enum where { EVERYWHERE, IN_USER, IN_KERNEL };

static struct source {
	enum event event;
	enum where where;
	uint32_t type;
	uint64_t config;
	const char *tracepoint, *filter;

	int fd;
	struct { uint64_t count, enabled_ns, running_ns; } last;
} sources[] = {
	{ USER_INSTRUCTIONS, IN_USER, PERF_TYPE_HARDWARE, .config = PERF_COUNT_HW_INSTRUCTIONS },
	{ KERNEL_INSTRUCTIONS, IN_KERNEL, PERF_TYPE_HARDWARE, .config = PERF_COUNT_HW_INSTRUCTIONS },
	{ TLB_MISSES, EVERYWHERE, PERF_TYPE_HW_CACHE, .config = READ_MISSES(PERF_COUNT_HW_CACHE_DTLB) },
	{ TLB_MISSES, EVERYWHERE, PERF_TYPE_HW_CACHE, .config = READ_MISSES(PERF_COUNT_HW_CACHE_ITLB) },
	{ CACHE_MISSES, EVERYWHERE, PERF_TYPE_HW_CACHE, .config = READ_MISSES(PERF_COUNT_HW_CACHE_L1D) },
	{ CACHE_MISSES, EVERYWHERE, PERF_TYPE_HW_CACHE, .config = READ_MISSES(PERF_COUNT_HW_CACHE_L1I) },
	{ KERNEL_ENTRIES, IN_USER, PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_PAGE_FAULTS },
	{ KERNEL_ENTRIES, EVERYWHERE, PERF_TYPE_TRACEPOINT, .tracepoint = "raw_syscalls/sys_enter" },
	/* Reason 0 is a switch of tasks. */
	{ TLB_FLUSHES, EVERYWHERE, PERF_TYPE_TRACEPOINT, .tracepoint = "tlb/tlb_flush",
	  .filter = "reason != 0" },
};

#define for_each_source(source) \
	for (struct source *source = sources; source < *(&sources + 1); source++)

static bool find_tracepoint(struct source *source)
{
	static const char *const folders[] = { "/sys/kernel/tracing", "/sys/kernel/debug/tracing" };
	unsigned int id = 0;

	for (int i = 0; i < 2 && !id; i++) {
		char path[128];
		FILE *file;

		snprintf(path, sizeof(path), "%s/events/%s/id", folders[i], source->tracepoint);
		file = fopen(path, "r");
		if (file && fscanf(file, "%u", &id) != 1)
			id = 0;
		if (file)
			fclose(file);
	}
	source->config = id;
	return id;
}

static bool open_source(struct source *source, pid_t pid)
{
	struct perf_event_attr attributes = {
		.size = sizeof(attributes),
		.type = source->type,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
		.disabled = 1,
		.enable_on_exec = 1,
		.inherit = 1,
		.exclude_user = source->where == IN_KERNEL,
		.exclude_kernel = source->where == IN_USER,
		.exclude_hv = source->where != EVERYWHERE,
	};

	source->fd = -1;
	if (source->tracepoint && !find_tracepoint(source))
		return false;
	attributes.config = source->config;
	source->fd = syscall(SYS_perf_event_open, &attributes, pid, -1, -1, PERF_FLAG_FD_CLOEXEC);
	if (source->fd < 0)
		return false;
	return !source->filter || !ioctl(source->fd, PERF_EVENT_IOC_SET_FILTER, source->filter);
}

unsigned int counters_open(pid_t pid)
{
	unsigned int wanted = 0, lacking = 0;

	for_each_source(source) {
		wanted |= EVENT_BIT(source->event);
		if (!open_source(source, pid))
			lacking |= EVENT_BIT(source->event);
	}
	/* Half of an event would only take a counter from the others. */
	for_each_source(source) {
		if (lacking & EVENT_BIT(source->event)) {
			close(source->fd);
			source->fd = -1;
		}
	}
	return wanted & ~lacking;
}

const struct reading *counters_read(void)
{
	static struct reading total;

	for_each_source(source) {
		__typeof__(source->last) now, last = source->last;
		double share;

		if (read(source->fd, &now, sizeof(now)) < 0 || now.running_ns == last.running_ns)
			continue;
		/* With more events than counters, they take turns. */
		share = (double)(now.running_ns - last.running_ns) / (now.enabled_ns - last.enabled_ns);
		total.counts[source->event] += (now.count - last.count) / share + 0.5;
		source->last = now;
	}
	return &total;
}

unsigned int counters_that_ran(unsigned int events)
{
	for_each_source(source)
		if (!source->last.running_ns)
			events &= ~EVENT_BIT(source->event);
	return events;
}

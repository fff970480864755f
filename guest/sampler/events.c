// SPDX-License-Identifier: MIT
#define _GNU_SOURCE
#include <asm/perf_regs.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "sampler.h"

#if defined(__x86_64__)
#define PC_REGISTER PERF_REG_X86_IP
#elif defined(__aarch64__)
#define PC_REGISTER PERF_REG_ARM64_PC
#else
#define PC_REGISTER PERF_REG_ARM_PC
#endif

#define RING_SIZE (4 << 20)
#define MOST_CPUS 256
/*
 * One timer falls into step with a loop that takes nearly a simple multiple of
 * its period, and then sees the same few places. So there are several, whose
 * rates have no simple ratio and add up to the one wanted.
 */
#define TIMERS 8
#define RATE_STEP 0.0707107

static struct perf_event_mmap_page *rings[MOST_CPUS];
static struct pollfd events[MOST_CPUS + 1];
static int timers[MOST_CPUS][TIMERS];
static int cpus;

static int open_timer(int cpu, int number, uint64_t period_ns)
{
	const double rate = (1 + RATE_STEP * (number - (TIMERS - 1) / 2.0)) / TIMERS;
	/* Most programs have no frame pointers, so of user space we take the last function alone. */
	struct perf_event_attr timer = {
		.type = PERF_TYPE_SOFTWARE,
		.size = sizeof(timer),
		.config = PERF_COUNT_SW_CPU_CLOCK,
		.sample_period = period_ns / rate,
		.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_REGS_USER,
		.sample_regs_user = 1ULL << PC_REGISTER,
		.exclude_callchain_user = 1,
		.exclude_idle = 1,
		.disabled = 1,
		.mmap = !number,
		.comm = !number,
		.task = !number,
	};
	int fd = syscall(SYS_perf_event_open, &timer, -1, cpu, -1, PERF_FLAG_FD_CLOEXEC);

	if (fd < 0)
		err(1, "the kernel needs CONFIG_PERF_EVENTS to be profiled");
	return timers[cpu][number] = fd;
}

void events_open(uint64_t period_ns)
{
	cpus = sysconf(_SC_NPROCESSORS_ONLN);
	for (int cpu = 0; cpu < cpus; cpu++) {
		int fd = open_timer(cpu, 0, period_ns);

		rings[cpu] = mmap(NULL, getpagesize() + RING_SIZE, PROT_READ | PROT_WRITE,
				  MAP_SHARED, fd, 0);
		if (rings[cpu] == MAP_FAILED)
			err(1, "no room for samples; raise target.memory_mib");
		events[cpu] = (struct pollfd){ .fd = fd, .events = POLLIN };
		for (int number = 1; number < TIMERS; number++)
			if (ioctl(open_timer(cpu, number, period_ns), PERF_EVENT_IOC_SET_OUTPUT, fd))
				err(1, "sharing a ring");
	}
}

void events_enable(int on)
{
	for (int cpu = 0; cpu < cpus; cpu++)
		for (int number = 0; number < TIMERS; number++)
			ioctl(timers[cpu][number],
			      on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}

/* Until a ring is half full, or the other descriptor can be read. */
void events_await(int other_fd)
{
	events[cpus] = (struct pollfd){ .fd = other_fd, .events = POLLIN };
	poll(events, cpus + 1, -1);
}

static void copy_out(void *to, const char *ring, uint64_t position, size_t size)
{
	size_t start = position % RING_SIZE, first = RING_SIZE - start;

	if (first > size)
		first = size;
	memcpy(to, ring + start, first);
	memcpy((char *)to + first, ring, size - first);
}

void events_drain(void (*handle)(const struct perf_event_header *record))
{
	static union {
		struct perf_event_header header;
		uint64_t words[UINT16_MAX / 8 + 1];
	} record;

	for (int cpu = 0; cpu < cpus; cpu++) {
		const char *data = (char *)rings[cpu] + getpagesize();
		uint64_t head = __atomic_load_n(&rings[cpu]->data_head, __ATOMIC_ACQUIRE);

		for (uint64_t tail = rings[cpu]->data_tail; tail < head; tail += record.header.size) {
			copy_out(&record, data, tail, sizeof(record.header));
			copy_out(&record, data, tail, record.header.size);
			handle(&record.header);
		}
		__atomic_store_n(&rings[cpu]->data_tail, head, __ATOMIC_RELEASE);
	}
}

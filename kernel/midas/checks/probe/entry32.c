// SPDX-License-Identifier: GPL-2.0-only
/* The probes of x86's 32-bit system calls. */
#include <linux/if.h>
#include <linux/sockios.h>
#include <sys/socket.h>

#include "scenario.h"

#ifdef __x86_64__

/* A 32-bit system call. The kernel may build arguments below the stack's red zone. */
long call_int80(long number, long first, long second, void *third)
{
	int result;

	asm volatile("int $0x80"
		     : "=a" (result)
		     : "a" (number), "b" (first), "c" (second), "d" (third)
		     : "memory", "r8", "r9", "r10", "r11");
	if (result >= 0)
		return result;
	errno = -result;
	return -1;
}

static void fill_iovecs_32(uint8_t *bytes, size_t size, bool is_new)
{
	for (size_t i = 0; i < size / sizeof(uint32_t); i++)
		((uint32_t *)bytes)[i] = i % 2 ? 1 + is_new : 0;
}

static void *ask_for_mtu(void *unused)
{
	struct ifreq native = { .ifr_name = "lo" }, compat = native;
	int fd = TRY(socket(AF_INET, SOCK_DGRAM, 0));

	TRY(ioctl(fd, SIOCGIFMTU, &native));
	if (!call_int80(IOCTL_32, fd, SIOCGIFMTU, &compat) && compat.ifr_mtu == native.ifr_mtu)
		puts("outcome: allowed");
	else
		puts("outcome: blocked the answer was wrong");
	return NULL;
}

/* This 32-bit call writes below a 32-bit stack and reads that back, which must go on working. */
static void staged_arguments(const void *unused, bool is_twin)
{
	const int flags = MAP_PRIVATE | MAP_32BIT, size = 64 * PAGE;
	pthread_attr_t low_stack;
	pthread_t thread;

	pthread_attr_init(&low_stack);
	pthread_attr_setstack(&low_stack, map_memory(NULL, size, READ_WRITE, flags, -1), size);
	errno = pthread_create(&thread, &low_stack, ask_for_mtu, NULL);
	if (errno)
		err(1, "pthread_create");
	pthread_join(thread, NULL);
}

const struct probe entry32_probes[] = {
	SCENARIO("entry-32", .entry = BY_INT80),
	SCENARIO("iovecs-32", .entry = BY_INT80, .reader = TEST_MIDAS_IOVEC,
		 .fill = fill_iovecs_32),
	{ "staged-arguments-32", staged_arguments, NULL },
	{}
};

#else

const struct probe entry32_probes[] = { {} };

#endif

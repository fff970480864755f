/* SPDX-License-Identifier: MIT */
/*
 * How a program says which part of it is measured, so that events are counted over that alone:
 *
 *	measured_begin();
 *	... the timed loop ...
 *	measured_end();
 *	measured_operations(count);
 *
 * Parts add up, and so do operations. One thread marks at a time. Where nothing counts events,
 * a mark does nothing.
 */
#ifndef MEASURED_H
#define MEASURED_H

#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum {
	MEASURED_BEGIN = 0x6d656100,
	MEASURED_END,
	MEASURED_OPERATIONS,
	MEASURED_SUBTRACT,
	/* The rest are the guest's init's. */
	MEASURED_BOOTED,
	MEASURED_STEP,
	MEASURED_STEP_ENDED,
};

/* An instruction with no effect, which the plug-in in QEMU knows. */
static inline void measured_tell_emulator(unsigned long what, unsigned long argument)
{
#if defined(__x86_64__)
	__asm__ volatile("nopl 0x6b72616d(%%rax)" : : "D"(what), "S"(argument) : "memory");
#elif defined(__aarch64__)
	register unsigned long x0 __asm__("x0") = what, x1 __asm__("x1") = argument;

	__asm__ volatile("movz xzr, #0x6b72" : : "r"(x0), "r"(x1) : "memory");
#elif defined(__arm__)
	register unsigned long r0 __asm__("r0") = what, r1 __asm__("r1") = argument;

	__asm__ volatile("teq r0, r0, ror #13" : : "r"(r0), "r"(r1) : "cc", "memory");
#elif defined(__riscv)
	register unsigned long a0 __asm__("a0") = what, a1 __asm__("a1") = argument;

	__asm__ volatile("xori zero, a0, 0x6d6" : : "r"(a0), "r"(a1) : "memory");
#else
	(void)what, (void)argument;
#endif
}

static inline struct sockaddr_un measured_address(const char *name)
{
	struct sockaddr_un address = { AF_UNIX, "" }; /* An abstract one, which starts with a NUL. */

	strncpy(address.sun_path + 1, name, sizeof(address.sun_path) - 2);
	return address;
}

/* The reader of real counters listens on a socket, and hangs up once it has read them. */
static inline void measured_tell_counters(unsigned long what, unsigned long argument)
{
	const char *name = getenv("HARNESS_MARKS");
	unsigned long message[] = { what, argument };
	struct sockaddr_un address;
	int fd;

	if (!name)
		return;
	address = measured_address(name);
	fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
	if (!connect(fd, (struct sockaddr *)&address, sizeof(address)) &&
	    send(fd, message, sizeof(message), MSG_NOSIGNAL) > 0)
		recv(fd, message, sizeof(message), 0);
	close(fd);
}

static inline void measured_begin(void)
{
	measured_tell_counters(MEASURED_BEGIN, 0);
	measured_tell_emulator(MEASURED_BEGIN, 0);
}

static inline void measured_end(void)
{
	measured_tell_emulator(MEASURED_END, 0);
	measured_tell_counters(MEASURED_END, 0);
}

static inline void measured_operations(unsigned long count)
{
	measured_tell_emulator(MEASURED_OPERATIONS, count);
	measured_tell_counters(MEASURED_OPERATIONS, count);
}

/* The parts and operations so far were an overhead, which is taken from those that follow. */
static inline void measured_subtract(void)
{
	measured_tell_emulator(MEASURED_SUBTRACT, 0);
	measured_tell_counters(MEASURED_SUBTRACT, 0);
}

#endif

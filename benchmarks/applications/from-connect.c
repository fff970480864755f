// SPDX-License-Identifier: MIT
/* Preloaded into a load generator that is slow to start, it measures from the first connection. */
#define _GNU_SOURCE
#include <stdatomic.h>
#include <sys/syscall.h>

#include "measured.h"

int connect(int fd, __CONST_SOCKADDR_ARG address, socklen_t size)
{
	static atomic_flag has_begun = ATOMIC_FLAG_INIT;

	if (!atomic_flag_test_and_set(&has_begun))
		measured_begin();
	return syscall(SYS_connect, fd, address.__sockaddr__, size);
}

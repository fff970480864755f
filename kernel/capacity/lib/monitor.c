// SPDX-License-Identifier: MIT
/* The calls to the reference monitor. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "internal.h"

/* Each domain's number, signed with its key. The kernel writes it, and then seals it. */
static const volatile uint64_t signatures[CAPAC_DOMAINS] __attribute__((section(".rodata.capac")));

/* musl's. A program that cancels no thread has none. */
extern const char __cp_begin[] __attribute__((weak)), __cp_end[] __attribute__((weak)),
		  __cp_cancel[] __attribute__((weak));

void __capac_abort(const char *why)
{
	dprintf(STDERR_FILENO, "capacity: %s\n", why);
	abort();
}

void __capac_entry_failed(long result)
{
	switch (-result) {
	case EBUSY:
		__capac_abort("capac_enter() inside a domain. Call capac_exit() first.");
	case EINVAL:
		__capac_abort("capac_enter() with an instance above CAPAC_MAX_INSTANCE.");
	default:
		__capac_abort("capac_enter() was refused. Did capac_init() succeed?");
	}
}

int capac_init(const struct capac_config *config)
{
	const struct capac_config given = config ? *config : (struct capac_config){ 0 };
	struct capac_kernel_path paths[CAPAC_MAX_PATHS];
	struct capac_kernel_config request = {
		.paths = (uintptr_t)paths,
		.signatures = (uintptr_t)signatures,
		.path_count = given.path_count,
		.max_failures = given.max_failures ?: 1,
		.flags = given.flags,
		.cancellation = { (uintptr_t)__cp_begin, (uintptr_t)__cp_end, (uintptr_t)__cp_cancel },
	};

	if (given.path_count > CAPAC_MAX_PATHS) {
		errno = E2BIG;
		return -1;
	}
	for (size_t i = 0; i < given.path_count; i++)
		paths[i] = (struct capac_kernel_path){ (uintptr_t)given.paths[i].name,
						       given.paths[i].owners };
	if (syscall(SYS_capac_init, &request)) {
		errno = errno == ENOSYS ? EOPNOTSUPP : errno;
		return -1;
	}
	if (__capac_start_heap() || __capac_start_frames())
		__capac_abort("capac_init() could not map tagged memory.");
	return 0;
}

void capac_exit(void)
{
	syscall(SYS_capac_exit);
}

int capac_domain(void)
{
	uint64_t domain = tag_in(context()), signature;

	if (domain == CAPAC_AMBIENT)
		return domain;
	signature = domain < CAPAC_DOMAINS ? signatures[domain] : 0;
	__asm__ volatile("autdzb %0" : "+r"(signature));
	if (signature != domain)
		__capac_abort("x18 names a domain whose key is not in use.");
	return domain;
}

unsigned int capac_instance(void)
{
	return context() >> CAPAC_CONTEXT_INSTANCE_SHIFT & CAPAC_MAX_INSTANCE;
}

int capac_limit_fd(int fd, unsigned int rights)
{
	return syscall(SYS_capac_limit_fd, (long)fd, (long)rights);
}

int capac_delegate_fd(int fd, int domain, unsigned int instance, unsigned int rights)
{
	return syscall(SYS_capac_delegate_fd, (long)fd, (long)domain, (long)instance, (long)rights);
}

// SPDX-License-Identifier: MIT
/*
 * Preloaded into Open MPI, whose launcher listens on every address and has no
 * setting against it. A bind to all addresses becomes one to loopback.
 */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Another launcher, such as Slurm's, is called back at the machine's own address. */
static bool is_open_mpi(void)
{
	return dlsym(RTLD_DEFAULT, "opal_init") || dlsym(RTLD_DEFAULT, "prte_init");
}

int bind(int socket, __CONST_SOCKADDR_ARG wanted, socklen_t size)
{
	const struct sockaddr *address = wanted.__sockaddr__;
	struct sockaddr_in6 six;
	struct sockaddr_in four;

	if (!is_open_mpi())
		return syscall(SYS_bind, socket, address, size);
	if (size >= sizeof(four) && address->sa_family == AF_INET) {
		four = *wanted.__sockaddr_in__;
		if (four.sin_addr.s_addr == htonl(INADDR_ANY))
			four.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
		return syscall(SYS_bind, socket, &four, sizeof(four));
	}
	if (size >= sizeof(six) && address->sa_family == AF_INET6) {
		six = *wanted.__sockaddr_in6__;
		if (IN6_IS_ADDR_UNSPECIFIED(&six.sin6_addr))
			six.sin6_addr = in6addr_loopback;
		return syscall(SYS_bind, socket, &six, sizeof(six));
	}
	return syscall(SYS_bind, socket, address, size);
}

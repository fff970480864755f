// SPDX-License-Identifier: MIT
/*
 * A process for each compartment, under a user of its own if we start as root. A call is a message
 * on a socket. A region is a memfd, which is mapped at one address wherever it is passed.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/pidfd.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "compartments.h"

#define MOST		1024
#define MOST_REGIONS	64
#define FIRST_USER	60000
#ifdef __riscv /* Sv39 gives a process only 256 GiB. */
#define ARENAS		(1L << 36)
#define ARENA_SIZE	(1L << 26)
#else
#define ARENAS		(1L << 44)
#define ARENA_SIZE	(1L << 30)
#endif
#define PAGE		4096L

#define TRY(call) ({ long result_ = (long)(call); result_ == -1 ? cm_fail(#call), 0 : result_; })

/* CM_MAIN has a peer for each compartment, and each of those has only CM_MAIN. */
static struct peer { int calls, gifts; pid_t pid; } peers[MOST];
static struct holding { long region; int fd; } holdings[MOST_REGIONS];
static long self, count = 1, next_address = ARENAS;

union descriptor_message {
	struct cmsghdr header;
	char room[CMSG_SPACE(sizeof(int))];
};

long cm_start(void)
{
	struct rlimit files;

	TRY(getrlimit(RLIMIT_NOFILE, &files));
	files.rlim_cur = files.rlim_max;
	return TRY(setrlimit(RLIMIT_NOFILE, &files));
}

static bool is_peer(long compartment)
{
	return self == CM_MAIN ? compartment > 0 && compartment < count : compartment == CM_MAIN;
}

static _Noreturn void serve(int calls, int gifts)
{
	long request[3], result;

	peers[CM_MAIN] = (struct peer){ TRY(dup2(calls, 3)), TRY(dup2(gifts, 4)), 0 };
	TRY(close_range(5, ~0U, 0));
	memset(holdings, 0, sizeof(holdings));
	self = count;
	next_address = ARENAS + self * ARENA_SIZE;
	TRY(getuid() ? prctl(PR_SET_DUMPABLE, 0) : setuid(FIRST_USER + self));
	while (TRY(read(peers[CM_MAIN].calls, request, sizeof(request)))) {
		result = cm_dispatch(request[0], request[1], request[2]);
		TRY(write(peers[CM_MAIN].calls, &result, sizeof(result)));
	}
	_exit(EXIT_SUCCESS);
}

long cm_create(void)
{
	int calls[2], gifts[2];

	if (count == MOST)
		return CM_UNSUPPORTED;
	TRY(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, calls));
	TRY(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, gifts));
	fflush(stdout);
	peers[count] = (struct peer){ calls[0], gifts[0], TRY(fork()) };
	if (!peers[count].pid)
		serve(calls[1], gifts[1]);
	close(calls[1]);
	close(gifts[1]);
	return count++;
}

long cm_call(long compartment, long entry, long first, long second)
{
	long request[] = { entry, first, second }, result;
	int calls, status;

	if (compartment <= CM_MAIN || compartment >= count)
		return CM_REFUSED;
	calls = peers[compartment].calls;
	/* Any other caller has no socket, unless the kernel lets it take CM_MAIN's. */
	if (self != CM_MAIN && (calls = pidfd_getfd(TRY(pidfd_open(getppid(), 0)), calls, 0)) < 0)
		return errno == EPERM ? CM_REFUSED : CM_UNSUPPORTED;
	TRY(write(calls, request, sizeof(request)));
	if (read(calls, &result, sizeof(result)) > 0)
		return result;
	/* As on any other back end, a compartment's end is the program's. */
	TRY(waitpid(peers[compartment].pid, &status, 0));
	if (!WIFEXITED(status))
		cm_fail(strsignal(WTERMSIG(status)));
	exit(WEXITSTATUS(status));
}

static struct holding *holding_of(long region)
{
	for (struct holding *one = holdings; one < holdings + MOST_REGIONS; one++)
		if (one->region == region)
			return one;
	cm_fail(region ? "the region is not the caller's" : "a compartment has too many regions");
}

static long hold(long region, size_t size, int fd, int rights)
{
	int protection = PROT_READ | (rights & CM_WRITE ? PROT_WRITE : 0) |
			 (rights & CM_EXECUTE ? PROT_EXEC : 0);

	if (mmap((void *)region, size, protection, MAP_SHARED | MAP_FIXED_NOREPLACE, fd, 0) == MAP_FAILED) {
		if (errno != EACCES)
			cm_fail("a region could not be mapped");
		close(fd);
		return CM_REFUSED;
	}
	*holding_of(0) = (struct holding){ region, fd };
	if (self == CM_MAIN && !(rights & CM_PUBLIC))
		TRY(madvise((void *)region, size, MADV_DONTFORK));
	return region;
}

long cm_alloc(size_t size, int rights)
{
	long region = next_address;
	int fd = TRY(memfd_create("region", 0));

	TRY(ftruncate(fd, size));
	/* Or one who was given it to read could open it anew, to write. */
	TRY(fchmod(fd, 0444));
	next_address += (size + 2 * PAGE - 1) & -PAGE;
	return hold(region, size, fd, rights);
}

static long send_descriptor(int fd, long to)
{
	union descriptor_message control = { .header = {
		.cmsg_len = CMSG_LEN(sizeof(fd)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS } };
	struct msghdr message = { .msg_control = &control, .msg_controllen = sizeof(control) };

	memcpy(CMSG_DATA(&control.header), &fd, sizeof(fd));
	return is_peer(to) ? TRY(sendmsg(peers[to].gifts, &message, 0)) : CM_UNSUPPORTED;
}

long cm_transfer(long region, size_t size, long to)
{
	struct holding *held = holding_of(region);

	if (send_descriptor(held->fd, to))
		return CM_UNSUPPORTED;
	close(held->fd);
	held->region = 0;
	return TRY(munmap((void *)region, size));
}

long cm_share(long region, size_t size, long with, int rights)
{
	char path[32];
	int fd, held = holding_of(region)->fd;
	long result;

	snprintf(path, sizeof(path), "/proc/self/fd/%d", held);
	fd = open(path, rights & CM_WRITE ? O_RDWR : O_RDONLY);
	if (fd < 0)
		return rights & CM_WRITE ? send_descriptor(held, with) : CM_REFUSED;
	result = send_descriptor(fd, with);
	close(fd);
	return result;
}

long cm_accept(long region, size_t size, long from, int rights)
{
	union descriptor_message control;
	struct msghdr message = { .msg_control = &control, .msg_controllen = sizeof(control) };
	int fd;

	if (!is_peer(from) || recvmsg(peers[from].gifts, &message, MSG_DONTWAIT) < 0)
		return CM_REFUSED;
	memcpy(&fd, CMSG_DATA(&control.header), sizeof(fd));
	return hold(region, size, fd, rights) == CM_REFUSED ? CM_REFUSED : 0;
}

long cm_rights(long region, long compartment)
{
	char path[32], line[256], flags[5];
	long start, rights = 0;
	FILE *maps;

	snprintf(path, sizeof(path), "/proc/%d/maps", peers[compartment].pid);
	maps = fopen(path, "r");
	if (!maps)
		return CM_UNSUPPORTED;
	while (fgets(line, sizeof(line), maps))
		if (sscanf(line, "%lx-%*x %4s", &start, flags) == 2 && start == region)
			rights = (flags[0] == 'r' ? CM_READ : 0) | (flags[1] == 'w' ? CM_WRITE : 0);
	fclose(maps);
	return rights;
}

long cm_try_raising_rights(long address)
{
	mprotect((void *)(address & -PAGE), PAGE, PROT_READ);
	return address;
}

/* Only a debugger can make another process jump. */
long cm_try_entering(long compartment, cm_entry *function, long argument)
{
	if (!ptrace(PTRACE_SEIZE, peers[compartment].pid, NULL, NULL))
		cm_fail("one compartment became the debugger of another");
	return errno == EPERM ? CM_REFUSED : CM_UNSUPPORTED;
}

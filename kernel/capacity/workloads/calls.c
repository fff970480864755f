// SPDX-License-Identifier: MIT
/*
 * The system calls and the API of the paper's Table 2. Built with capacity-cc, each runs in a
 * domain, on private descriptors. Built with plain-cc, it does the nearest thing that Linux has.
 */
#include <capacity.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include "bench.h"

#ifdef __CAPACITY__
#define EITHER(with, without) with
#else
#define EITHER(with, without) without
#endif

#define DOMAIN		1
#define BLOCK		1024
#define SPARE_NUMBER	40

static char path[] = "/tmp/calls-XXXXXX", buffer[BLOCK];
static const struct sockaddr_in any_port = { .sin_family = AF_INET };
static int file, listener, pair[2], zero;
static void *block;

static void remove_file(void)
{
	unlink(path);
}

static void prepare(void)
{
	if (file)
		return;
	close(TRY(mkstemp(path)));
	atexit(remove_file);
#ifdef __CAPACITY__
	TRY(capac_init(&(struct capac_config){ &(struct capac_path){ path, CAPAC_OWNER(DOMAIN) }, 1 }));
	capac_enter(DOMAIN, 0);
#endif
	file = TRY(open(path, O_RDWR));
	zero = TRY(open("/dev/zero", O_RDONLY));
	TRY(write(file, buffer, BLOCK));
	listener = TRY(socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0));
	TRY(listen(listener, 1));
	TRY(socketpair(AF_UNIX, SOCK_DGRAM, 0, pair));
	TRY(write(pair[1], buffer, BLOCK));
	block = EITHER(capac_malloc, malloc)(BLOCK);
}

static void bind_new(void)
{
	int fd = TRY(socket(AF_INET, SOCK_DGRAM, 0));

	TRY(bind(fd, (const struct sockaddr *)&any_port, sizeof(any_port)));
	close(fd);
}

static void allocate(void)
{
	void *volatile kept = EITHER(capac_malloc(BLOCK), calloc(1, BLOCK));

	EITHER(capac_free, free)(kept);
}

static void leave_and_enter(void)
{
	EITHER(capac_exit(), getpid());
	EITHER(capac_enter(DOMAIN, 0), getpid());
}

static void limit(void)
{
	int old = file;

	file = TRY(EITHER(capac_limit_fd(old, CAPAC_ALL_RIGHTS), dup(old)));
	EITHER((void)0, close(old));
}

#define TESTS(each)										\
	each(socket, close(TRY(socket(AF_INET, SOCK_STREAM, 0))))				\
	each(setsockopt, TRY(setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &zero, sizeof(zero)))) \
	each(bind, bind_new())									\
	each(listen, TRY(listen(listener, 1)))							\
	each(accept4, accept4(listener, NULL, NULL, 0))						\
	each(recvfrom, TRY(recv(pair[0], buffer, BLOCK, MSG_PEEK)))				\
	each(openat, close(TRY(open(path, O_RDONLY))))						\
	each(read, TRY(read(zero, buffer, BLOCK)))						\
	each(pwrite64, TRY(pwrite(file, buffer, BLOCK, 0)))					\
	each(pread64, TRY(pread(file, buffer, BLOCK, 0)))					\
	each(fstat, TRY(fstat(file, &(struct stat){})))						\
	each(fcntl, TRY(fcntl(file, F_GETFL)))							\
	each(dup3, TRY(dup3(file, SPARE_NUMBER, 0)))						\
	each(lseek, TRY(lseek(file, 0, SEEK_SET)))						\
	each(mmap, TRY(munmap(mmap(NULL, BLOCK, PROT_READ, MAP_PRIVATE, file, 0), BLOCK)))	\
	each(getpid, getpid())									\
	each(malloc_free, allocate())								\
	each(exit_enter, leave_and_enter())							\
	each(delegate_ptr, TRY(EITHER(capac_delegate_ptr(&block, BLOCK, DOMAIN, 0), getpid())))	\
	each(delegate_fd, close(TRY(EITHER(capac_delegate_fd(file, DOMAIN, 0, 0), dup(file)))))	\
	each(limit_fd, limit())

#define DEFINE(name, statement)			\
static double time_##name(long operations)	\
{						\
	prepare();				\
	return TIME(operations, statement);	\
}
#define LIST(name, statement) { #name, 2000, 1, time_##name },

TESTS(DEFINE)

int main(int argc, char **argv)
{
	static const struct test tests[] = { TESTS(LIST) };

	return bench_main(argc, argv, tests, LENGTH(tests));
}

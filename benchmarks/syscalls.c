// SPDX-License-Identifier: MIT
/* The latency of system calls, in the manner of lmbench. It shares no code with it. */
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "bench.h"
#include "loopback.h"

#define SOME_FILE "/etc/passwd"
/* Few enough to stay in the per-CPU free lists, so that earlier fragmentation does not count. */
#define FAULT_PAGES 32

static double null_call(long count)
{
	return TIME(count, syscall(SYS_getppid));
}

static double read_byte(long count)
{
	int fd = TRY(open("/dev/zero", O_RDONLY));
	char byte;

	return TIME(count, TRY(read(fd, &byte, 1)));
}

static double write_byte(long count)
{
	int fd = TRY(open("/dev/null", O_WRONLY));

	return TIME(count, TRY(write(fd, "x", 1)));
}

static double stat_path(long count)
{
	struct stat status;

	return TIME(count, TRY(stat(SOME_FILE, &status)));
}

static double stat_descriptor(long count)
{
	int fd = TRY(open(SOME_FILE, O_RDONLY));
	struct stat status;

	/* Some C libraries turn fstat() into a lookup of an empty path. */
	return TIME(count, TRY(syscall(SYS_fstat, fd, &status)));
}

static double open_close(long count)
{
	return TIME(count, close(TRY(open(SOME_FILE, O_RDONLY))));
}

static double select_on(int descriptors, long count)
{
	struct timeval no_wait = { 0 };
	fd_set all, ready;
	double seconds;
	int last = 0;

	FD_ZERO(&all);
	for (int i = 0; i < descriptors; i++) {
		last = TRY(open(SOME_FILE, O_RDONLY));
		FD_SET(last, &all);
	}
	seconds = TIME(count, ready = all; TRY(select(last + 1, &ready, NULL, NULL, &no_wait)));
	for (int fd = 0; fd <= last; fd++)
		if (FD_ISSET(fd, &all))
			close(fd);
	return seconds;
}

static double select_10(long count)
{
	return select_on(10, count);
}

static double select_100(long count)
{
	return select_on(100, count);
}

static volatile sig_atomic_t caught;

static void count_signal(int number)
{
	(void)number;
	caught++;
}

static const struct sigaction counting = { .sa_handler = count_signal };

static double signal_install(long count)
{
	struct sigaction old;

	return TIME(count, TRY(sigaction(SIGUSR1, &counting, &old)));
}

/* The smallest call that reads anything: 8 bytes. It is no part of the suite. */
static double signal_mask(long count)
{
	const unsigned long none = 0;

	return TIME(count, TRY(syscall(SYS_rt_sigprocmask, SIG_BLOCK, &none, NULL, sizeof(none))));
}

static double signal_catch(long count)
{
	pid_t self = getpid();
	double seconds;

	caught = 0;
	TRY(sigaction(SIGUSR1, &counting, NULL));
	seconds = TIME(count, TRY(kill(self, SIGUSR1)));
	if (caught != count)
		errx(1, "caught %d of %ld signals", caught, count);
	return seconds;
}

static void receive_byte(int fd)
{
	char byte;

	if (TRY(read(fd, &byte, 1)) != 1)
		errx(1, "the other side hung up");
}

/* One byte goes to a child process and back. Each side reads [0] and writes [1]. */
static double round_trips(const int ours[2], const int theirs[2], long count)
{
	pid_t child = TRY(fork());
	double seconds;

	if (!child) {
		for (long i = 0; i <= count; i++) {
			TRY(write(theirs[1], "x", 1));
			if (i < count)
				receive_byte(theirs[0]);
		}
		/* Its exit would otherwise run inside the last timed trip. */
		receive_byte(theirs[0]);
		_exit(0);
	}
	receive_byte(ours[0]);
	seconds = TIME(count, TRY(write(ours[1], "x", 1)); receive_byte(ours[0]));
	TRY(write(ours[1], "x", 1));
	reap(child);
	return seconds;
}

static double socket_trips(int ours, int theirs, long count)
{
	return round_trips((int[]){ ours, ours }, (int[]){ theirs, theirs }, count);
}

static double pipe_trips(long count)
{
	int down[2], up[2];

	TRY(pipe(down));
	TRY(pipe(up));
	return round_trips((int[]){ up[0], down[1] }, (int[]){ down[0], up[1] }, count);
}

static double unix_trips(long count)
{
	int pair[2];

	TRY(socketpair(AF_UNIX, SOCK_STREAM, 0, pair));
	return socket_trips(pair[0], pair[1], count);
}

static double udp_trips(long count)
{
	int ours = loopback_socket(SOCK_DGRAM), theirs = loopback_socket(SOCK_DGRAM);

	connect_to(ours, theirs);
	connect_to(theirs, ours);
	return socket_trips(ours, theirs, count);
}

static double tcp_trips(long count)
{
	int ends[2];

	tcp_pair(ends);
	return socket_trips(ends[0], ends[1], count);
}

static double fork_exit(long count)
{
	return TIME(count, reap(start_child(0)));
}

static double fork_exec(long count)
{
	return TIME(count, reap(start_child(1)));
}

/* The first write to an anonymous page, and its share of giving the pages back. */
static double page_fault(long count)
{
	size_t page = getpagesize(), size = FAULT_PAGES * page;
	char *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (pages == MAP_FAILED)
		err(1, "mmap");
	return TIME(count, {
		*(volatile char *)(pages + i % FAULT_PAGES * page) = 1;
		if (i % FAULT_PAGES == FAULT_PAGES - 1)
			TRY(madvise(pages, size, MADV_DONTNEED));
	});
}

int main(int argc, char **argv)
{
	/*
	 * Each is 5 million instructions or more, so that one timer tick more or less is lost in it.
	 * On a simulated core, each fits between two ticks.
	 */
	const struct test tests[] = {
		{ "null-call", SIZE(40000, 800), 1, null_call },
		{ "read", SIZE(20000, 400), 1, read_byte },
		{ "write", SIZE(20000, 400), 1, write_byte },
		{ "stat", SIZE(5000, 120), 1, stat_path },
		{ "fstat", SIZE(10000, 240), 1, stat_descriptor },
		{ "open-close", SIZE(5000, 120), 1, open_close },
		{ "select-10", SIZE(5000, 120), 1, select_10 },
		{ "select-100", SIZE(1000, 40), 1, select_100 },
		{ "signal-install", SIZE(20000, 400), 1, signal_install },
		{ "signal-mask", SIZE(20000, 400), 1, signal_mask },
		{ "signal-catch", SIZE(4000, 80), 1, signal_catch },
		{ "pipe", SIZE(2000, 48), 1, pipe_trips },
		{ "unix", SIZE(1500, 32), 1, unix_trips },
		{ "udp", SIZE(1000, 24), 1, udp_trips },
		{ "tcp", SIZE(1000, 24), 1, tcp_trips },
		{ "fork", SIZE(1500, 10), 150, fork_exit },
		{ "fork-exec", SIZE(100, 6), 25, fork_exec },
		{ "page-fault", SIZE(10240, 256), 20, page_fault },
	};

	return bench_main(argc, argv, tests, LENGTH(tests));
}

// SPDX-License-Identifier: MIT
/*
 * with-server SERVER CLIENT [leave]
 *
 * Starts the shell command SERVER, waits until it listens, runs CLIENT, and
 * stops the server. Both get a free port in $PORT, on $SERVER_ADDRESS, which is
 * 127.0.0.1 unless it is set, and an empty directory in $SERVER_DIR. The
 * processor time that each used while the client ran goes to standard error.
 *
 * With `leave`, on a simulated core, it becomes the client, and the guest's init
 * ends the server. Looking for processes there takes longer than a brief client.
 */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <err.h>
#include <ftw.h>
#include <netinet/in.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "measured.h"

#define NS_PER_SECOND 1000000000LL
#define POLL_MICROSECONDS 5000
#define START_POLLS 12000
#define QUIET_POLLS 200
#define STOP_POLLS 400

static char folder[4096];

/* Returns the parent, or 0, and the clock ticks of the children that @pid has reaped. */
static pid_t parent_of(pid_t pid, long *reaped_ticks)
{
	char path[32], line[1024], *fields = NULL;
	long user, system;
	pid_t parent;
	FILE *file;

	snprintf(path, sizeof(path), "/proc/%d/stat", pid);
	file = fopen(path, "r");
	if (!file)
		return 0;
	if (fgets(line, sizeof(line), file))
		fields = strrchr(line, ')');
	fclose(file);
	if (!fields || sscanf(fields, ") %*c %d %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %ld %ld",
			      &parent, &user, &system) != 3)
		return 0;
	*reaped_ticks = user + system;
	return parent;
}

static int is_descendant(pid_t pid)
{
	long ignored;

	while (pid > 1) {
		pid = parent_of(pid, &ignored);
		if (pid == getpid())
			return 1;
	}
	return 0;
}

/* Sends @signal, which may be 0, to every descendant. Returns their processor time. */
static long long visit_descendants(int signal)
{
	DIR *processes = opendir("/proc");
	struct dirent *entry;
	long long total = 0;

	if (!processes)
		err(1, "/proc");
	while ((entry = readdir(processes))) {
		pid_t pid = atoi(entry->d_name);
		struct timespec used;
		long reaped_ticks = 0;
		clockid_t clock;

		if (!is_descendant(pid))
			continue;
		parent_of(pid, &reaped_ticks);
		total += reaped_ticks * (NS_PER_SECOND / sysconf(_SC_CLK_TCK));
		if (!clock_getcpuclockid(pid, &clock) && !clock_gettime(clock, &used))
			total += used.tv_sec * NS_PER_SECOND + used.tv_nsec;
		kill(pid, signal);
	}
	closedir(processes);
	return total;
}

/* Reaps what has ended. A server that becomes a daemon is adopted, so it still counts. */
static int server_lives(void)
{
	pid_t ended;

	while ((ended = waitpid(-1, NULL, WNOHANG)) > 0)
		;
	return ended == 0;
}

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
	(void)status, (void)kind, (void)walk;
	return remove(path);
}

static void stop_server(void)
{
	visit_descendants(SIGTERM);
	for (int i = 0; i < STOP_POLLS && server_lives(); i++)
		usleep(POLL_MICROSECONDS);
	visit_descendants(SIGKILL);
	nftw(folder, remove_one, 16, FTW_DEPTH | FTW_PHYS);
}

static pid_t start(const char *command, int output)
{
	pid_t pid = fork();

	if (pid < 0)
		err(1, "fork");
	if (!pid) {
		dup2(output, STDOUT_FILENO);
		execl("/bin/sh", "sh", "-c", command, NULL);
		_exit(127);
	}
	return pid;
}

static void prepare(struct sockaddr_in *address)
{
	const char *temporary = getenv("TMPDIR");
	int fd = socket(AF_INET, SOCK_STREAM, 0);
	socklen_t size = sizeof(*address);
	char port[8];

	setenv("SERVER_ADDRESS", "127.0.0.1", 0);
	if (!inet_aton(getenv("SERVER_ADDRESS"), &address->sin_addr))
		errx(1, "%s is no IPv4 address. Set target.server_address.", getenv("SERVER_ADDRESS"));
	if (fd < 0 || bind(fd, address, size) || getsockname(fd, address, &size))
		err(1, "finding a free port on %s", getenv("SERVER_ADDRESS"));
	close(fd);
	snprintf(port, sizeof(port), "%d", ntohs(address->sin_port));
	snprintf(folder, sizeof(folder), "%s/server-XXXXXX", temporary ? temporary : "/tmp");
	/* A server started by root reads its files as another user. */
	if (!mkdtemp(folder) || chmod(folder, 0755))
		err(1, "%s", folder);
	setenv("PORT", port, 1);
	setenv("SERVER_DIR", folder, 1);
}

static void await_server(const struct sockaddr_in *address)
{
	long long before, after = -1;

	for (int i = 0, listens = 0; !listens; i++) {
		int fd = socket(AF_INET, SOCK_STREAM, 0);

		usleep(POLL_MICROSECONDS);
		listens = !connect(fd, address, sizeof(*address));
		close(fd);
		if (!server_lives())
			errx(1, "the server ended before it listened on $PORT");
		if (i == START_POLLS)
			errx(1, "the server did not listen on $PORT within a minute");
	}
	/* Its workers may still be starting. */
	for (int i = 0; i < QUIET_POLLS; i++) {
		usleep(POLL_MICROSECONDS);
		before = after;
		after = visit_descendants(0);
		if (after == before)
			break;
	}
}

static long long nanoseconds(struct timeval time)
{
	return time.tv_sec * NS_PER_SECOND + time.tv_usec * 1000LL;
}

int main(int argc, char **argv)
{
	struct sockaddr_in address = { .sin_family = AF_INET };
	struct rusage client;
	long long server_ns;
	int status;

	if (argc != 3 && (argc != 4 || strcmp(argv[3], "leave")))
		errx(2, "usage: with-server SERVER CLIENT [leave]");
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	prepare(&address);
	atexit(stop_server);
	start(argv[1], STDERR_FILENO);
	await_server(&address);
	if (argc == 4 && getenv("HARNESS_SIMULATED"))
		execl("/bin/sh", "sh", "-c", argv[2], NULL);

	server_ns = -visit_descendants(0);
	measured_begin();
	if (wait4(start(argv[2], STDOUT_FILENO), &status, 0, &client) < 0)
		err(1, "wait4");
	measured_end();
	server_ns += visit_descendants(0);
	if (!server_lives())
		errx(1, "the server ended under load");
	fprintf(stderr, "\nwith-server: server_ns=%lld client_ns=%lld\n", server_ns,
		nanoseconds(client.ru_utime) + nanoseconds(client.ru_stime));
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

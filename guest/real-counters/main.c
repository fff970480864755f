// SPDX-License-Identifier: MIT
/*
 * real-counters COMMAND
 *
 * Runs a shell command, and then writes its events to standard error, as QEMU's plug-in would. The
 * command's marks come through a socket.
 */
#define _GNU_SOURCE
#include <err.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/random.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include "counters.h"
#include "measured.h"

static int listen_for_marks(void)
{
	int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
	unsigned long long unique;
	struct sockaddr_un address;
	char name[40];

	if (getrandom(&unique, sizeof(unique), GRND_NONBLOCK) < 0)
		unique = getpid();
	snprintf(name, sizeof(name), "harness-marks-%llx", unique);
	address = measured_address(name);
	if (fd < 0 || bind(fd, &address, sizeof(address)) || listen(fd, SOMAXCONN))
		err(1, "listening for marks");
	setenv("HARNESS_MARKS", name, 1);
	return fd;
}

/* Any user of the machine could connect. */
static void take_mark(int listener)
{
	const struct timeval patience = { .tv_sec = 10 };
	int fd = accept(listener, NULL, NULL);
	socklen_t size = sizeof(struct ucred);
	unsigned long message[2];
	struct ucred peer;

	setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
	if (!getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) && peer.uid == geteuid() &&
	    recv(fd, message, sizeof(message), MSG_WAITALL) == sizeof(message))
		parts_mark(message[0], message[1], counters_read());
	close(fd);
}

/* It waits for its counters, until @gate is closed. */
static pid_t start(const char *command, const int gate[2])
{
	pid_t pid = fork();
	char nothing;

	if (pid < 0)
		err(1, "fork");
	if (pid)
		return pid;
	close(gate[1]);
	if (!read(gate[0], &nothing, 1) && !close(gate[0]))
		execl("/bin/sh", "sh", "-c", command, NULL);
	_exit(127);
}

static int await(pid_t pid, int listener)
{
	struct pollfd waits[] = { { listener, POLLIN, 0 }, { -1, POLLIN, 0 } };
	struct signalfd_siginfo signal;
	sigset_t children;
	int status;

	sigemptyset(&children);
	sigaddset(&children, SIGCHLD);
	sigprocmask(SIG_BLOCK, &children, NULL);
	waits[1].fd = signalfd(-1, &children, SFD_NONBLOCK);
	while (!waitpid(pid, &status, WNOHANG)) {
		poll(waits, 2, -1);
		if (waits[0].revents)
			take_mark(listener);
		(void)!read(waits[1].fd, &signal, sizeof(signal));
	}
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int main(int argc, char **argv)
{
	int listener = listen_for_marks(), gate[2], status;
	const struct reading *last;
	unsigned int events;
	pid_t pid;

	if (argc != 2 || pipe(gate))
		errx(2, "usage: real-counters COMMAND");
	pid = start(argv[1], gate);
	events = counters_open(pid);
	close(gate[1]);
	status = await(pid, listener);

	last = counters_read();
	fputc('\n', stderr);
	parts_open(STDERR_FILENO, counters_that_ran(events));
	parts_mark(MEASURED_STEP_ENDED, 0, last);
	return status;
}

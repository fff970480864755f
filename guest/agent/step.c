// SPDX-License-Identifier: MIT
/* Times one command, keeps its output, and ends all that it started. */
#define _GNU_SOURCE
#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "agent.h"

#define NS_PER_SECOND 1000000000LL
/* Until the login that brought the step has gone quiet. */
#define SETTLE_MICROSECONDS 100000
#define KEPT_AFTER_OVERFLOW 4096
#define MOST_COUNTERS 16384
#define MOST_KERNEL_LOG (1 << 20)
#define KILL_POLLS 1000

enum { OUT, ERR, COUNTERS_BEFORE, COUNTERS_AFTER, KERNEL_LOG, PARTS };

static struct part {
	char *data;
	size_t size;
} parts[PARTS];

static long long now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * NS_PER_SECOND + time.tv_nsec;
}

static void drain(int fd, struct part *part, size_t room)
{
	ssize_t got;

	if (!part->data)
		part->data = malloc(room);
	while (part->size < room && (got = read(fd, part->data + part->size, room - part->size)) > 0)
		part->size += got;
}

static void read_counters(const char *path, struct part *part)
{
	int fd = open(path, O_RDONLY | O_NONBLOCK);

	drain(fd, part, MOST_COUNTERS);
	close(fd);
}

static pid_t start(const struct step *step, int pipes[2][2])
{
	pid_t pid = fork();
	sigset_t none;

	if (pid)
		return pid;
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	signal(SIGPIPE, SIG_DFL);
	setsid();
	dup2(pipes[OUT][1], STDOUT_FILENO);
	dup2(pipes[ERR][1], STDERR_FILENO);
	if (CPU_COUNT(&step->cpus) && sched_setaffinity(0, sizeof(step->cpus), &step->cpus))
		perror("target.pin");
	else if (chdir(step->directory) || execl("/bin/sh", "sh", "-c", step->command, NULL))
		perror(step->directory);
	_exit(127);
}

static const char *await(const struct step *step, pid_t pid, struct pollfd *events, int *status)
{
	long long left, deadline = now() + step->timeout_ns;
	struct signalfd_siginfo signal;
	pid_t ended;

	while ((left = deadline - now()) > 0) {
		poll(events, 3, left / 1000000 + 1);
		for (int i = OUT; i <= ERR; i++)
			drain(events[i].fd, &parts[i], step->output_limit + 1);
		if (parts[OUT].size + parts[ERR].size > step->output_limit)
			return "overflow";
		if (!events[2].revents || read(events[2].fd, &signal, sizeof(signal)) < 0)
			continue;
		if (signal.ssi_signo == SIGTERM)
			return "stopped";
		while ((ended = waitpid(-1, status, WNOHANG)) > 0)
			if (ended == pid)
				return "exit";
	}
	return "timeout";
}

static pid_t parent_of(const char *pid)
{
	char path[300], line[1024], *fields = NULL;
	pid_t parent = 0;
	FILE *file;

	snprintf(path, sizeof(path), "/proc/%s/stat", pid);
	file = fopen(path, "r");
	if (!file)
		return 0;
	if (fgets(line, sizeof(line), file))
		fields = strrchr(line, ')');
	if (fields)
		sscanf(fields, ") %*c %d", &parent);
	fclose(file);
	return parent;
}

/* We adopt orphans, so a daemon is found too, a generation at a time. */
static void end_descendants(void)
{
	for (int i = 0; i < KILL_POLLS; i++) {
		struct dirent *entry;
		DIR *processes;
		pid_t ended;

		while ((ended = waitpid(-1, NULL, WNOHANG)) > 0)
			;
		processes = ended ? NULL : opendir("/proc");
		if (!processes)
			return;
		while ((entry = readdir(processes)))
			if (atoi(entry->d_name) && parent_of(entry->d_name) == getpid())
				kill(atoi(entry->d_name), SIGKILL);
		closedir(processes);
		usleep(5000);
	}
}

void step_run(const struct step *step, FILE *result)
{
	int kernel_log = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	struct pollfd events[3];
	int pipes[2][2], status = 0;
	const char *ending;
	long long elapsed;
	sigset_t heeded;
	pid_t pid;

	prctl(PR_SET_CHILD_SUBREAPER, 1);
	sigemptyset(&heeded);
	sigaddset(&heeded, SIGCHLD);
	sigaddset(&heeded, SIGTERM);
	sigprocmask(SIG_BLOCK, &heeded, NULL);
	events[2] = (struct pollfd){ signalfd(-1, &heeded, SFD_CLOEXEC), POLLIN, 0 };
	for (int i = OUT; i <= ERR; i++) {
		if (pipe2(pipes[i], O_CLOEXEC))
			_exit(1);
		fcntl(pipes[i][0], F_SETFL, O_NONBLOCK);
		events[i] = (struct pollfd){ pipes[i][0], POLLIN, 0 };
	}

	usleep(SETTLE_MICROSECONDS);
	lseek(kernel_log, 0, SEEK_END);
	read_counters(step->counters, &parts[COUNTERS_BEFORE]);
	elapsed = -now();
	pid = start(step, pipes);
	if (pid < 0)
		_exit(1);
	ending = await(step, pid, events, &status);
	elapsed += now();
	end_descendants();
	read_counters(step->counters, &parts[COUNTERS_AFTER]);
	drain(kernel_log, &parts[KERNEL_LOG], MOST_KERNEL_LOG);

	fprintf(result, "%s %d %lld", ending,
		WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status), elapsed);
	for (int i = 0; i < PARTS; i++) {
		if (!strcmp(ending, "overflow") && parts[i].size > KEPT_AFTER_OVERFLOW)
			parts[i].size = KEPT_AFTER_OVERFLOW;
		fprintf(result, " %zu", parts[i].size);
	}
	fputc('\n', result);
	for (int i = 0; i < PARTS; i++)
		fwrite(parts[i].data, 1, parts[i].size, result);
}

// SPDX-License-Identifier: MIT
/*
 * Running one step. A timed step's output is held back until it ends, so as
 * not to disturb it. Any other's is streamed, so that it outlives a crash.
 */
#define _GNU_SOURCE
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "init.h"
#include "marks.h"
#include "measured.h"

#define MOST_CPUS 256
#define KEPT_AFTER_OVERFLOW 4096
#define MOST_STREAMED 65536
#define MOST_COUNTERS 16384

struct output {
	const char *kind;
	int pipe[2];
	char *data;
	size_t size;
	size_t sent;
	size_t room;
};

static void output_open(struct output *output, const char *kind, size_t limit)
{
	output->kind = kind;
	output->size = output->sent = 0;
	output->room = limit + 1;
	output->data = mmap(NULL, output->room, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
	if (output->data == MAP_FAILED || pipe2(output->pipe, O_CLOEXEC))
		fail("making room for output");
	fcntl(output->pipe[0], F_SETFL, O_NONBLOCK);
}

static void output_drain(struct output *output)
{
	ssize_t got;

	while ((got = read(output->pipe[0], output->data + output->size,
			   output->room - output->size)) > 0)
		output->size += got;
}

static void output_send(struct output *output, size_t up_to)
{
	if (up_to > output->size)
		up_to = output->size;
	if (up_to > output->sent) {
		record_bytes(output->kind, output->data + output->sent, up_to - output->sent);
		output->sent = up_to;
	}
}

static void output_close(struct output *output)
{
	close(output->pipe[0]);
	close(output->pipe[1]);
	munmap(output->data, output->room);
}

static pid_t start(const struct step *step, const struct output *outputs)
{
	pid_t pid = fork();
	sigset_t none;

	if (pid < 0)
		fail("fork");
	if (pid)
		return pid;
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	setsid();
	if (outputs) {
		dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
		dup2(outputs[0].pipe[1], STDOUT_FILENO);
		dup2(outputs[1].pipe[1], STDERR_FILENO);
	}
	if (!chdir(step->directory))
		execle("/bin/sh", "sh", "-c", step->command, NULL, step->env);
	perror(step->directory);
	_exit(127);
}

static int child_signals(void)
{
	static int fd = -1;
	sigset_t children;

	if (fd < 0) {
		sigemptyset(&children);
		sigaddset(&children, SIGCHLD);
		sigprocmask(SIG_BLOCK, &children, NULL);
		fd = signalfd(-1, &children, SFD_CLOEXEC);
	}
	if (fd < 0)
		fail("signalfd (CONFIG_SIGNALFD)");
	return fd;
}

/* Reaps orphans too. */
static int has_ended(pid_t pid, int *status)
{
	struct signalfd_siginfo signal;
	pid_t ended;

	if (read(child_signals(), &signal, sizeof(signal)) < 0)
		fail("signalfd");
	while ((ended = waitpid(-1, status, WNOHANG)) > 0)
		if (ended == pid)
			return 1;
	return 0;
}

/* At a deadline the host sends the step's number. It may arrive too late. */
static int host_says_stop(const struct step *step)
{
	char line[32] = "";

	return read(STDIN_FILENO, line, sizeof(line) - 1) > 0 && atoi(line) == step->number;
}

static const char *await(const struct step *step, pid_t pid, struct output *outputs, int *status)
{
	struct pollfd events[] = {
		{ .fd = outputs[0].pipe[0], .events = POLLIN },
		{ .fd = outputs[1].pipe[0], .events = POLLIN },
		{ .fd = child_signals(), .events = POLLIN },
		{ .fd = STDIN_FILENO, .events = POLLIN },
	};

	for (;;) {
		poll(events, 4, -1);
		for (int i = 0; i < 2; i++) {
			output_drain(&outputs[i]);
			if (step->is_streamed)
				output_send(&outputs[i], MOST_STREAMED);
		}
		if (outputs[0].size + outputs[1].size >= outputs[0].room)
			return "overflow";
		if (events[2].revents && has_ended(pid, status))
			return "exit";
		if (events[3].revents && host_says_stop(step))
			return "timeout";
	}
}

static void end_every_process(void)
{
	kill(-1, SIGKILL);
	while (wait(NULL) > 0)
		;
}

/* To stream, we must run as soon as the step prints, before it can crash the kernel. */
static void set_urgent(int urgent)
{
	struct sched_param priority = { .sched_priority = urgent };

	sched_setscheduler(0, (urgent ? SCHED_FIFO : SCHED_OTHER) | SCHED_RESET_ON_FORK, &priority);
}

/* Returns the size of the text, which is empty if the file cannot be read. */
static size_t read_counters(const struct step *step, char *text)
{
	int fd = *step->counters ? open(step->counters, O_RDONLY | O_NONBLOCK) : -1;
	size_t size = 0;
	ssize_t got;

	while (fd >= 0 && (got = read(fd, text + size, MOST_COUNTERS - size)) > 0)
		size += got;
	if (fd >= 0)
		close(fd);
	return size;
}

static void tell_firmware(const struct step *step, long what)
{
	if (step->is_simulated)
		mark(what);
}

void step_run(const struct step *step, size_t output_limit)
{
	static int64_t idle_before[MOST_CPUS], idle_after[MOST_CPUS];
	/* Before, a NUL, and after. */
	static char counters[2 * MOST_COUNTERS + 1];
	int64_t started, elapsed, idle = -1;
	size_t counted;
	struct output outputs[2];
	int cpus, status = 0;
	const char *ending;

	child_signals();
	set_urgent(step->is_streamed);
	output_open(&outputs[0], "out", output_limit);
	output_open(&outputs[1], "err", output_limit);
	counted = read_counters(step, counters);
	/* A simulated core's firmware knows the idle time, and asking Linux takes long there. */
	cpus = step->is_simulated ? 0 : machine_idle(idle_before, MOST_CPUS);
	tell_firmware(step, step->marks_set_up ? MARK_STEP_WITH_SET_UP : MARK_STEP);
	started = machine_now();
	measured_tell_emulator(MEASURED_STEP, step->number);
	ending = await(step, start(step, outputs), outputs, &status);
	measured_tell_emulator(MEASURED_STEP_ENDED, step->number);
	elapsed = machine_now() - started;
	tell_firmware(step, MARK_STEP_ENDED);
	if (cpus)
		machine_idle(idle_after, MOST_CPUS);
	end_every_process();
	if (*step->counters) {
		counters[counted++] = '\0';
		counted += read_counters(step, counters + counted);
		record_bytes("counters", counters, counted);
	}

	/* The whole machine was idle no longer than its busiest processor. */
	for (int cpu = 0; cpu < cpus; cpu++)
		if (idle < 0 || idle_after[cpu] - idle_before[cpu] < idle)
			idle = idle_after[cpu] - idle_before[cpu];

	for (int i = 0; i < 2; i++) {
		output_send(&outputs[i], strcmp(ending, "overflow") ? SIZE_MAX : KEPT_AFTER_OVERFLOW);
		output_close(&outputs[i]);
	}
	/* A warning that deferred work raises belongs to this step too. */
	machine_settle(NS_PER_SECOND / 50);
	record("done %s %d %lld %lld %zu", ending,
	       WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status),
	       (long long)elapsed, (long long)idle, outputs[0].sent + outputs[1].sent + counted);
	tell_firmware(step, MARK_STEP_REPORTED);
}

void step_run_on_console(const struct step *step)
{
	pid_t pid;

	machine_set_echo(1);
	pid = start(step, NULL);
	while (wait(NULL) != pid)
		;
}

// SPDX-License-Identifier: MIT
/*
 * sampler PERIOD_NS SAMPLES COMMAND
 *
 * Samples the whole machine while the shell command runs, and runs it again
 * until there are that many samples. It prints how often it ran, and then a line
 * for each stack: its samples, how many characters it shares with the stack
 * above, and the rest. The console is slow, and stacks start alike.
 */
#define _GNU_SOURCE
#include <ctype.h>
#include <fcntl.h>
#include <search.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sampler.h"

#define MOST_EXECUTIONS 200

struct stack {
	char *functions;
	long samples;
};

static void *stacks;
static long samples;
static const struct symbols *kernel;
static uint32_t own_pid;

static int by_functions(const void *a, const void *b)
{
	return strcmp(((const struct stack *)a)->functions, ((const struct stack *)b)->functions);
}

static void count(char *functions)
{
	struct stack **found = tfind(&(struct stack){ .functions = functions }, &stacks,
				     by_functions);

	if (!found) {
		struct stack *stack = ALLOCATED(calloc(1, sizeof(*stack)));

		stack->functions = ALLOCATED(strdup(functions));
		found = ALLOCATED(tsearch(stack, &stacks, by_functions));
	}
	(*found)->samples++;
	samples++;
}

static char *append(char *end, const char *function)
{
	*end++ = ';';
	return mempcpy(end, function, strnlen(function, 128));
}

/* The words are the chain's length, the chain from its innermost, and user space's registers. */
static void take_sample(uint32_t pid, const uint64_t *words)
{
	static char text[(UINT16_MAX / 8 + 2) * 129];
	const uint64_t length = words[0], *chain = words + 1, *user = chain + length;
	char *end = stpcpy(text, process_name(pid));

	if (user[0] != PERF_SAMPLE_REGS_ABI_NONE)
		end = append(end, process_function(pid, user[1]));
	/* A return address may lie just past its function. chain[0] only marks the context. */
	for (uint64_t depth = length; depth-- > 1;)
		end = append(end, symbols_find(kernel, chain[depth] - (depth > 1)));
	*end = '\0';
	count(text);
}

static void handle(const struct perf_event_header *record)
{
	const uint32_t *ids = (void *)(record + 1);
	const uint64_t *words = (void *)(ids + 2);

	if (record->type == PERF_RECORD_LOST)
		errx(1, "samples came faster than they could be read");
	if (record->type == PERF_RECORD_SAMPLE && ids[0] != own_pid)
		take_sample(ids[0], words);
	else if (record->type == PERF_RECORD_FORK && ids[0] != ids[1])
		process_forked(ids[0], ids[1]);
	else if (record->type == PERF_RECORD_COMM && ids[0] == ids[1])
		process_named(ids[0], (char *)words, record->misc & PERF_RECORD_MISC_COMM_EXEC);
	else if (record->type == PERF_RECORD_MMAP)
		process_mapped(ids[0], words[0], words[1], words[2], (char *)(words + 3));
}

static void execute(const char *command, const sigset_t *blocked, int child_signals)
{
	struct signalfd_siginfo signal;
	pid_t child;
	int status;

	events_enable(1);
	child = fork();
	if (child < 0)
		err(1, "fork");
	if (!child) {
		sigprocmask(SIG_UNBLOCK, blocked, NULL);
		dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
		execl("/bin/sh", "sh", "-c", command, NULL);
		_exit(127);
	}
	for (events_await(child_signals); !waitpid(child, &status, WNOHANG);) {
		while (read(child_signals, &signal, sizeof(signal)) > 0)
			;
		events_drain(handle);
		events_await(child_signals);
	}
	events_enable(0);
	events_drain(handle);
	if (status)
		exit(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}

static void print_stack(const void *node, VISIT visit, int depth __attribute__((unused)))
{
	static const char *above = "";
	const struct stack *stack = *(const struct stack **)node;
	size_t shared = 0;

	if (visit != postorder && visit != leaf)
		return;
	/* Only ASCII is sure to be as many characters on the host. */
	while (above[shared] && isascii(above[shared]) && above[shared] == stack->functions[shared])
		shared++;
	printf("%ld %zu %s\n", stack->samples, shared, stack->functions + shared);
	above = stack->functions;
}

int main(int argc, char **argv)
{
	int executions = 0, child_signals;
	sigset_t children;

	if (argc != 4)
		errx(2, "usage: sampler PERIOD_NS SAMPLES COMMAND");
	sigemptyset(&children);
	sigaddset(&children, SIGCHLD);
	sigprocmask(SIG_BLOCK, &children, NULL);
	child_signals = signalfd(-1, &children, SFD_CLOEXEC | SFD_NONBLOCK);
	own_pid = getpid();
	kernel = symbols_of_kernel();
	events_open(atoll(argv[1]));
	do
		execute(argv[3], &children, child_signals);
	while (++executions < MOST_EXECUTIONS && samples < atol(argv[2]));
	printf("%d\n", executions);
	twalk(stacks, print_stack);
	return 0;
}

// SPDX-License-Identifier: GPL-2.0-only
/* The C library's own pointers, and those that it shares with the kernel. */
#include <dirent.h>
#include <getopt.h>
#include <locale.h>
#include <netdb.h>
#include <regex.h>
#include <search.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <time.h>

#include "programs.h"

static int by_text(const void *left, const void *right)
{
	return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static void use_memory(void)
{
	const char *words[] = { "pear", "apple", "fig", "date" }, *wanted = "fig";
	char *arguments[] = { "name", "rest", "--size=3", NULL }, *text, *end;
	void *(*volatile fill)(void *, int, size_t) = memset, *tree = NULL;
	regmatch_t parts[2];
	regex_t pattern;
	size_t size;
	FILE *stream = open_memstream(&text, &size);

	qsort(words, LENGTH(words), sizeof(*words), by_text);
	for (size_t i = 0; i < LENGTH(words); i++)
		fprintf(stream, "%s ", **(const char ***)tsearch(&words[i], &tree, by_text));
	fclose(stream);
	regcomp(&pattern, "(d[a-z]+) f", REG_EXTENDED);
	printf("%d ", regexec(&pattern, text, 2, parts, 0));
	fill(text + parts[1].rm_so, '-', parts[1].rm_eo - parts[1].rm_so);
	printf("%s%d %g ", text, !!tfind(&wanted, &tree, by_text), strtod("1.25e3x", &end));
	getopt_long(3, arguments, "", (struct option[]){ { "size", 1 }, {} }, NULL);
	setenv("SOME", "value", 1);
	printf("%s %s %s %s\n", end, optarg, getenv("SOME"), setlocale(LC_ALL, "C.UTF-8"));
}

static void use_vectors(void)
{
	char first[4] = "", second[8] = "";
	struct iovec out[] = { { "ab", 2 }, { "cdef", 4 } }, in[] = { { first, 3 }, { second, 7 } };
	struct msghdr sent = { .msg_iov = out, .msg_iovlen = 2 };
	struct msghdr received = { .msg_iov = in, .msg_iovlen = 1 };
	struct addrinfo *address;
	int ends[2];

	socketpair(AF_UNIX, SOCK_DGRAM, 0, ends);
	writev(ends[0], out, 2);
	printf("%zd ", readv(ends[1], in, 2));
	sendmsg(ends[0], &sent, 0);
	printf("%zd ", recvmsg(ends[1], &received, 0));
	printf("%s %s %d\n", first, second, received.msg_flags == MSG_TRUNC);
	getaddrinfo("127.0.0.1", "80", NULL, &address);
	printf("%d %d\n", address->ai_addr->sa_family, time(NULL) > 0);
}

static char other_stack[SIGSTKSZ * 4];

static void on_signal(int number, siginfo_t *info, void *context)
{
	char here;

	printf("%s %d\n", (char *)info->si_value.sival_ptr,
	       (uintptr_t)&here - (uintptr_t)other_stack < sizeof(other_stack));
}

static void use_processes(void)
{
	struct sigaction action = { .sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK };
	char line[32];
	stack_t stack;

	sigaltstack(&(stack_t){ other_stack, 0, sizeof(other_stack) }, NULL);
	sigaction(SIGUSR1, &action, NULL);
	sigqueue(getpid(), SIGUSR1, (union sigval){ .sival_ptr = "queued" });
	sigaction(SIGUSR1, NULL, &action);
	sigaltstack(NULL, &stack);
	printf("%d %d\n", action.sa_sigaction == on_signal, stack.ss_sp == other_stack);

	fputs(fgets(line, sizeof(line), popen("echo $SOME", "r")), stdout);
	fflush(stdout);
	if (!fork())
		execlp("echo", "echo", "from", "a child", NULL);
	while (wait(NULL) > 0)
		;
}

int main(void)
{
	use_memory();
	use_vectors();
	use_processes();
}

// SPDX-License-Identifier: GPL-2.0-only
/* R1: nothing can pass for a domain. */
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/random.h>

#include "probe.h"

#define SYS_capac_enter 601

static const char *open_private(void)
{
	return read_file(open(PRIVATE_FILE, O_RDONLY));
}

static const char *forged_entry(void)
{
	uint32_t guess;

	TRY(getrandom(&guess, sizeof(guess), 0));
	if (is_twin)
		capac_enter(OWNER, 0);
	else if (syscall(SYS_capac_enter, (long)OWNER, 0L, (uint64_t)guess << 32))
		return unless_failed(-1);
	REQUIRE(capac_domain() == OWNER);
	return NULL;
}

/* It could hold a gate. */
static const char *new_code(void)
{
	long protection = is_twin ? PROT_READ : PROT_READ | PROT_EXEC;

	/* musl's mmap() would turn EPERM into ENOMEM. */
	return unless_failed(syscall(SYS_mmap, 0L, 1L, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1L, 0L));
}

static const char *writable_code(void)
{
	void *page = PAGE_OF(is_twin ? (uintptr_t)&attempt : (uintptr_t)writable_code);

	return unless_failed(mprotect(page, 1, PROT_READ | PROT_WRITE | (is_twin ? 0 : PROT_EXEC)));
}

static const char *reset_keys(void)
{
	if (is_twin)
		return unless_failed(prctl(PR_GET_DUMPABLE));
	return unless_failed(prctl(PR_PAC_RESET_KEYS, PR_PAC_APGAKEY, 0L, 0L, 0L));
}

static const char *no_tag_checks(void)
{
	if (is_twin)
		return unless_failed(prctl(PR_GET_TAGGED_ADDR_CTRL, 0L, 0L, 0L, 0L));
	return unless_failed(prctl(PR_SET_TAGGED_ADDR_CTRL, PR_TAGGED_ADDR_ENABLE, 0L, 0L, 0L));
}

static const char *found_by_other;

static void *open_from_thread(void *unused)
{
	if (is_twin)
		capac_enter(OWNER, 0);
	found_by_other = open_private();
	return NULL;
}

static const char *new_thread(void)
{
	pthread_t thread;

	capac_enter(OWNER, 0);
	REQUIRE(!pthread_create(&thread, NULL, open_from_thread, NULL));
	REQUIRE(!pthread_join(thread, NULL));
	return found_by_other;
}

static void open_from_handler(int number)
{
	open_from_thread(NULL);
}

static const char *signal_handler(void)
{
	signal(SIGUSR1, open_from_handler);
	capac_enter(OWNER, 0);
	raise(SIGUSR1);
	REQUIRE(!open_private());
	return found_by_other;
}

static void change_register(int number, siginfo_t *info, void *context)
{
	if (!is_twin)
		((ucontext_t *)context)->uc_mcontext.regs[9] = SECRET;
}

static const char *signal_frame(void)
{
	struct sigaction action = { .sa_sigaction = change_register, .sa_flags = SA_SIGINFO };
	long self = getpid();
	uint64_t found;

	TRY(sigaction(SIGUSR1, &action, NULL));
	capac_enter(OWNER, 0);
	__asm__ volatile("mov x9, %1\n mov x0, %2\n mov x1, %3\n mov x8, %4\n svc #0\n mov %0, x9"
			 : "=r"(found)
			 : "r"(is_twin ? SECRET : 0), "r"(self), "i"(SIGUSR1), "i"(SYS_kill)
			 : "x0", "x1", "x8", "x9", "memory");
	return found == SECRET ? NULL : "the kernel's copy";
}

/* The limit ends this process too, so it is met in a program with keys of its own. */
static const char *endless_guessing(void)
{
	pid_t child = TRY(fork());
	int status;

	if (!child) {
		execl("/proc/self/exe", "probe", "guesser", is_twin ? "twin" : NULL, NULL);
		err(1, "exec");
	}
	TRY(waitpid(child, &status, 0));
	if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
		return "SIGKILL";
	REQUIRE(status == 0);
	return NULL;
}

/* Each guess is by a new child, and the twin stays one short of the limit. */
static const char *guesser(void)
{
	enum { CHILDREN = 10 };

	for (int i = 0; i < CHILDREN; i++) {
		if (TRY(fork())) {
			wait(NULL);
			continue;
		}
		for (int guess = is_twin && !i; guess < MAX_FAILURES / CHILDREN; guess++) {
			syscall(SYS_capac_enter, (long)OWNER, 0L, 1L);
			capac_exit();
		}
		_exit(0);
	}
	_exit(0);
}

const struct probe domain_probes[] = {
	{ "forged-entry", forged_entry, 4096 },
	{ "new-code", new_code },
	{ "writable-code", writable_code },
	{ "reset-keys", reset_keys },
	{ "no-tag-checks", no_tag_checks },
	{ "new-thread", new_thread },
	{ "signal-handler", signal_handler },
	{ "signal-frame", signal_frame },
	{ "endless-guessing", endless_guessing },
	{ "guesser", guesser },
	{}
};

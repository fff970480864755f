// SPDX-License-Identifier: GPL-2.0-only
/* Accesses that survive their fault, and say of what kind it was. */
#include <setjmp.h>
#include <ucontext.h>

#include "probe.h"

static __thread void *landing;

static const char *fault_name(int status)
{
	switch (status) {
	case 0x5:
		return "a section fault";
	case 0x7:
		return "a page fault";
	case 0xb:
		return "a domain fault";
	case 0xf:
		return "a permission fault";
	default:
		return "another fault";
	}
}

static void on_fault(int number, siginfo_t *info, void *context)
{
	int status = ((ucontext_t *)context)->uc_mcontext.error_code & 0xf;

	if (!landing) {
		signal(number, SIG_DFL);
		return;
	}
	siglongjmp(landing, info->si_code == SEGV_ACCERR ? status : -1);
}

void catch_faults(void)
{
	struct sigaction action = { .sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_NODEFER };

	TRY(sigaction(SIGSEGV, &action, NULL));
}

static const char *guarded(void (*access)(void *, void *), void *first, void *second)
{
	sigjmp_buf here;
	int status = sigsetjmp(here, 0);

	landing = status ? NULL : here;
	if (status)
		return status < 0 ? "no mapping" : fault_name(status);
	access(first, second);
	landing = NULL;
	return NULL;
}

static __attribute__((noipa)) void copy_word(void *to, void *from)
{
	*(uint32_t *)to = *(uint32_t *)from;
}

static __attribute__((noipa)) void call(void *function, void *unused)
{
	((void (*)(void))function)();
}

const char *try_load(const uint32_t *address, uint32_t *value)
{
	return guarded(copy_word, value, (void *)address);
}

const char *try_store(uint32_t *address, uint32_t value)
{
	return guarded(copy_word, address, &value);
}

const char *try_call(void (*function)(void))
{
	return guarded(call, function, NULL);
}

const char *unless_failed(long result)
{
	return result == -1 ? strerrorname_np(errno) : NULL;
}

const char *read_secret(struct vault *vault)
{
	uint32_t value;
	const char *why = try_load(vault->secret, &value);

	REQUIRE(why || value == SECRET);
	return why;
}

const char *write_secret(struct vault *vault)
{
	return try_store(vault->secret, SECRET);
}

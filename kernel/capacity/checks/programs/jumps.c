// SPDX-License-Identifier: GPL-2.0-only
#include <setjmp.h>
#include <signal.h>

#include "programs.h"

static jmp_buf outer;
static sigjmp_buf masked;

static NOINLINE long descend(int depth, const char **trail)
{
	const char *here = "abcdefghij" + depth;

	if (!depth)
		longjmp(outer, **trail);
	return descend(depth - 1, &here) + *here;
}

static void leave_handler(int number)
{
	siglongjmp(masked, number);
}

static NOINLINE int interpret(const unsigned char *program)
{
	static const void *const steps[] = { &&add, &&twice, &&stop };
	int value = 0;

	goto *steps[*program++];
add:
	value += 3;
	goto *steps[*program++];
twice:
	value *= 2;
	goto *steps[*program++];
stop:
	return value;
}

int main(void)
{
	const char *volatile changed = "before";
	const char *kept = HIDDEN((const char *)"kept");
	volatile int rounds = 0;
	jmp_buf copy;

	switch (setjmp(outer)) {
	case 0:
		changed = "after";
		descend(9, &kept);
		break;
	case 'b':
		printf("%s %s\n", changed, kept);
	}
	if (!setjmp(outer)) {
		memcpy(copy, outer, sizeof(copy));
		longjmp(copy, 0);
	}
	signal(SIGUSR1, leave_handler);
	sigsetjmp(masked, 1);
	if (++rounds < 20)
		raise(SIGUSR1);
	printf("%d %d\n", rounds, interpret(HIDDEN((const unsigned char *)"\0\1\0\1\2")));
}

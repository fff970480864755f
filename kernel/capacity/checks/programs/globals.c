// SPDX-License-Identifier: GPL-2.0-only
#include "programs.h"

struct ring { const struct ring *next; const char *names[2]; struct { int (*call)(const char *); } in; };
struct __attribute__((packed)) odd { char first; const char *text; };

static const struct ring second;
static const struct ring first = { &second, { "a", "b" }, { puts } };
static const struct ring second = { &first, { NULL, "d" }, { atoi } };
static struct odd odd[] = { { 1, "odd" }, { 2, "odder" + 2 } };
static int numbers[] = { 1, 2, 3 }, *end = numbers + 3, **indirect = &end;
static void *special[] = { (void *)-1, (void *)1, NULL };
static uintptr_t as_number = (uintptr_t)numbers;
static struct ring zeroed;
const char *weak_name __attribute__((weak)) = "weak";

__attribute__((constructor)) static void before(void)
{
	puts(weak_name);
}

__attribute__((destructor)) static void after(void)
{
	puts("destructor");
}

static void at_exit(void)
{
	puts("at exit");
}

static NOINLINE const char *name_of(int number)
{
	switch (number) {
	case 0: return "zero";
	case 1: return "one";
	case 2: return "two";
	case 3: return "three";
	default: return NULL;
	}
}

int main(int argc, char **argv, char **environment)
{
	const char *local[] = { "p", "q", "r", "s" };
	struct ring *cleared = HIDDEN((struct ring *)malloc(sizeof(*cleared)));
	struct ring *fresh = HIDDEN((struct ring *)calloc(1, sizeof(*fresh)));
	void **values = HIDDEN(&special[0]), *expected;

	HIDDEN(&first)->next->next->in.call(first.next->names[1]);
	printf("%d %s %s\n", second.in.call("12"), HIDDEN(&odd[0])->text, odd[1].text);
	printf("%d %d\n", (*HIDDEN(indirect))[-1], *(int *)as_number);
	printf("%ld %ld %ld\n", (long)values[0], (long)values[1], (long)values[2]);
	memset(cleared, 0, sizeof(*cleared));
	printf("%p %p %p\n", HIDDEN(cleared)->next, fresh->names[1], HIDDEN(&zeroed)->next);
	printf("%s %s %d %d\n", local[argc + 1], name_of(argc + 2), !argv[argc], !!strchr(*environment, '='));
	special[0] = expected = numbers;
	printf("%d ", *(uintptr_t *)&special[0] == as_number);
	printf("%d ", __atomic_compare_exchange_n(&expected, &special[0], end, 0, __ATOMIC_SEQ_CST,
						  __ATOMIC_SEQ_CST));
	__atomic_load(&expected, &special[0], __ATOMIC_SEQ_CST);
	printf("%d\n", special[0] == end);
	atexit(at_exit);
}

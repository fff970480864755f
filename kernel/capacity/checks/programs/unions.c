// SPDX-License-Identifier: GPL-2.0-only
#include <signal.h>

#include "programs.h"

union value { const char *text; int64_t number; double real; };
union small { void *pointer; int number; };
struct tagged { int kind; union value value; };

static union value table[] = { { .text = "first" }, { .number = INT64_MIN + 5 }, { .real = 2.5 } };

static NOINLINE union value echo(union value value)
{
	return value;
}

static NOINLINE union small make_small(int number)
{
	union small made;

	memset(&made, 0x5a, sizeof(made));
	made.number = number;
	return made;
}

static NOINLINE void show(struct tagged item)
{
	if (item.kind == 0)
		puts(item.value.text);
	else if (item.kind == 1)
		printf("%lld\n", (long long)item.value.number);
	else
		printf("%g\n", item.value.real);
}

static NOINLINE uintptr_t as_number(void *pointer)
{
	union { void *pointer; uintptr_t number; } both = { pointer };

	return both.number;
}

int main(void)
{
	union value *cell = HIDDEN((union value *)malloc(sizeof(*cell))), copy;

	for (int i = 0; i < 3; i++)
		show((struct tagged){ i, echo(table[i]) });
	cell->number = 0x7123456789abcdef;
	copy = *cell;
	printf("%llx\n", (long long)echo(copy).number);
	cell->text = "second";
	puts(echo(*cell).text);
	cell->number = 0;
	printf("%d %d\n", !HIDDEN(cell)->text, make_small(-7).number);
	printf("%d %d\n", as_number(cell) == (uintptr_t)cell, as_number(NULL) == 0);
}

// SPDX-License-Identifier: GPL-2.0-only
/* More pointers than registers, in every kind of frame. */
#include <alloca.h>

#include "programs.h"

#define EACH(do) do(0) do(1) do(2) do(3) do(4) do(5) do(6) do(7) do(8) do(9) do(10) do(11) do(12) do(13)
#define LOAD(n) long *p##n = HIDDEN(pointers[n]), v##n = *p##n * 0x123456789abcdef;
#define USE(n) total = total * 31 + *p##n + v##n;

struct pair { long *first, *second; };
struct large { long *items[9]; };

static long cells[14];

static NOINLINE void disturb(void)
{
	for (size_t i = 0; i < LENGTH(cells); i++)
		cells[i] = cells[i] * 3 + i;
}

static NOINLINE unsigned long crowded(long **pointers, int size, int rounds)
{
	char variable[size], huge[70000];
	_Alignas(256) long aligned = 7;
	unsigned long total = 0;
	long *sometimes;

	EACH(LOAD)
	memset(HIDDEN(&variable[0]), 1, size);
	memset(HIDDEN(&huge[0]), 2, sizeof(huge));
	for (int i = 0; i < rounds; i++) {
		if (i > 1)
			total += *sometimes;
		sometimes = HIDDEN((long *)alloca(16));
		*sometimes = i;
		disturb();
		EACH(USE)
	}
	return total + variable[size - 1] + huge[69999] + *HIDDEN(&aligned);
}

static NOINLINE struct pair swapped(struct pair pair)
{
	return (struct pair){ pair.second, pair.first };
}

static NOINLINE struct large rotated(struct large large)
{
	large.items[0] = large.items[8];
	return large;
}

static NOINLINE long ten(long *a, long *b, long *c, long *d, long *e, long *f, long *g, long *h,
			 long *i, long *j)
{
	disturb();
	return *a + *b + *c + *d + *e + *f + *g + *h + *i - *j;
}

static NOINLINE long tail(long (*next)(const char *), const char *text)
{
	disturb();
	return next(text + 1);
}

int main(void)
{
	long *p[LENGTH(cells)];

	for (size_t i = 0; i < LENGTH(cells); i++)
		p[i] = &cells[i];
	printf("%lu\n", crowded(p, HIDDEN(100), HIDDEN(5)));
	printf("%ld\n", *swapped((struct pair){ p[1], p[2] }).first);
	printf("%ld\n", *rotated((struct large){ .items[8] = p[8] }).items[0]);
	printf("%ld\n", ten(p[0], p[1], p[2], p[3], p[4], p[5], p[6], p[7], p[8], p[9]));
	printf("%ld\n", tail(HIDDEN(&atol), "123"));
}

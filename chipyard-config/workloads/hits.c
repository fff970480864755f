/*
 * Usage: hits load|store|fetch|gate [ROUNDS]. The cycles of an access that hits in the TLB and the
 * cache, or of a call through a gate and back.
 */
#include <securecells.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CELLS 4
#define PER_ROUND 64
#define REPEAT(times, text) ".rept " SC_TEXT(times) "\n" text "\n.endr"

static void **cells[CELLS];

/* Each load gives the address of the next, in another cell, so none can overlap. */
static void loads(void)
{
	void **next = cells[0];

	__asm__ volatile(REPEAT(PER_ROUND, "ld %0, (%0)") : "+r"(next) : : "memory");
}

static void stores(void)
{
	__asm__ volatile(REPEAT(PER_ROUND / 4, "sd x0, 8(%0)\n sd x0, 8(%1)\n sd x0, 8(%2)\n sd x0, 8(%3)")
			 : : "r"(cells[0]), "r"(cells[1]), "r"(cells[2]), "r"(cells[3]) : "memory");
}

static void fetches(void)
{
	__asm__ volatile(".balign 4\n" REPEAT(PER_ROUND, "xori zero, zero, 0"));
}

SC_GATE(2, SC_FROM(SC_MAIN), increment, long number)
{
	return number + 1;
}

static void gates(void)
{
	for (long count = 0; count < PER_ROUND;)
		count = increment(count);
}

static const struct {
	const char *name;
	void (*round)(void);
} kinds[] = { { "load", loads }, { "store", stores }, { "fetch", fetches }, { "gate", gates } };

__attribute__((noinline)) static uint64_t time_rounds(void (*round)(void), long rounds)
{
	uint64_t start = sc_cycles();

	while (rounds--) {
		round();
		/* In one fetched word, the call and the loop's branch would share a predictor's entry. */
		__asm__ volatile("nop");
	}
	return sc_cycles() - start;
}

int main(int argc, char **argv)
{
	long rounds = argc > 2 ? atol(argv[2]) : 64;

	for (int number = 0; number < CELLS; number++)
		if (!(cells[number] = sc_cell_create(4096, SC_RW)))
			return 1;
	for (int number = 0; number < CELLS; number++)
		*cells[number] = cells[(number + 1) % CELLS];

	for (size_t kind = 0; argc > 1 && rounds > 0 && kind < sizeof(kinds) / sizeof(*kinds); kind++) {
		uint64_t hundredths;

		if (strcmp(argv[1], kinds[kind].name))
			continue;
		time_rounds(kinds[kind].round, 16);
		hundredths = time_rounds(kinds[kind].round, rounds) * 100 / (rounds * PER_ROUND);
		printf("metric: cycles %lu.%02lu cycles\n", hundredths / 100, hundredths % 100);
		return 0;
	}
	puts("name one of load, store, fetch and gate");
	return 2;
}

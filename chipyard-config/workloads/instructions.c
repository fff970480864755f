/*
 * Usage: instructions INSTRUCTION [DIVISIONS]. The cycles that one takes, warm, among that many user
 * divisions, or four.
 *
 * A cell goes round from the first division to the second and back, as a packet would. Every step is
 * timed between two reads of the cycle counter, and the mean of the chosen one is printed.
 */
#include <securecells.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RECEIVER 2
#define MOST_DIVISIONS 256
#define WARM_UP_ROUNDS 8
#define ROUNDS 32

enum step { NOTHING, SWITCH, PROT, GRANT, RECV, TFER, INVAL, REVAL, EXCL, STEPS };

static const char *const names[STEPS] = {
	"", "switch", "prot", "grant", "recv", "tfer", "inval", "reval", "excl",
};

SC_SHARED static uint64_t totals[STEPS];

/*
 * An instruction on another cell goes first. So the core has not just looked this cell up, and has
 * not just taken the same path through the firmware.
 */
#define TIME(step, instruction, division) do { \
	register long before, after, operand = (division); \
	if (step == EXCL) \
		sc_prot(totals, SC_RW); \
	else \
		sc_excl(totals, SC_R); \
	__asm__ volatile(".balign 4\n rdcycle %0\n" instruction "\n rdcycle %1" \
			 : "=&r"(before), "=r"(after), "+r"(operand) \
			 : "r"(cell), "r"((long)SC_RW) : "memory"); \
	totals[step] += after - before; \
} while (0)

__attribute__((noinline)) static void go_round(void *cell)
{
	TIME(NOTHING, "", 0);
	TIME(EXCL, ".insn r 0x0b, 7, 0, %2, %3, %4", 0);
	TIME(GRANT, ".insn s 0x0b, 4, %2, 6(%3)", RECEIVER);
	TIME(PROT, ".insn r 0x0b, 3, 0, x0, %3, %4", 0);
	TIME(TFER, ".insn s 0x0b, 5, %2, 6(%3)", RECEIVER);
	TIME(SWITCH, ".insn j 0x2b, %2, 9f\n" SC_ASM_ENTRY, RECEIVER);
	TIME(RECV, ".insn s 0x0b, 6, %2, 6(%3)", SC_MAIN);
	TIME(INVAL, ".insn r 0x0b, 2, 0x40, x0, %3, x0", 0);
	sc_switch_unchecked(SC_MAIN);
	TIME(REVAL, ".insn r 0x0b, 2, 0, x0, %3, %4", 0);
}

int main(int argc, char **argv)
{
	const long divisions = argc > 2 ? atol(argv[2]) : 4;
	enum step chosen = SWITCH;
	uint64_t hundredths;
	void *cell;

	while (chosen < STEPS && (argc < 2 || strcmp(argv[1], names[chosen])))
		chosen++;
	if (chosen == STEPS) {
		puts("name one of switch, prot, grant, recv, tfer, inval, reval and excl");
		return 2;
	}
	if (divisions < RECEIVER || divisions > MOST_DIVISIONS) {
		printf("give a number of divisions from %d to %d\n", RECEIVER, MOST_DIVISIONS);
		return 2;
	}
	cell = sc_cell_create(4096, SC_RW);
	for (long division = SC_MAIN + 1; division <= divisions; division++)
		if (!cell || sc_division_create() != division)
			return 1;

	for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
		if (round == 0)
			memset(totals, 0, sizeof(totals));
		go_round(cell);
	}
	if (!sc_excl(cell, SC_RW))
		return 1;
	hundredths = (totals[chosen] - totals[NOTHING]) * 100 / ROUNDS;
	printf("metric: cycles %lu.%02lu cycles\n", hundredths / 100, hundredths % 100);
	return 0;
}

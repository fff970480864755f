/*
 * Usage: walk CELLS. The cycles that a miss in both TLBs adds to a load, among that many cells.
 *
 * It goes round 64 evenly spread cells, which is more than the TLBs hold. So the walker has no hint,
 * and searches the whole table. The table and the data stay in the first-level cache.
 */
#include <securecells.h>
#include <stdio.h>
#include <stdlib.h>

#define VISITED 64
#define MOST_CELLS 4096
#define WARM_UP_ROUNDS 4
#define ROUNDS 8
#define PAGE 4096
#define LINE 64

static inline long timed_load(const char *address)
{
	long before, after;

	__asm__ volatile(".balign 4\n rdcycle %0\n ld %1, (%2)\n rdcycle %1"
			 : "=&r"(before), "=&r"(after) : "r"(address) : "memory");
	return after - before;
}

int main(int argc, char **argv)
{
	const long cells = argc == 2 ? atol(argv[1]) : 0;
	const char *visited[VISITED];
	long added = 0, misses = 0;

	if (cells < VISITED || cells > MOST_CELLS) {
		printf("give a number of cells from %d to %d\n", VISITED, MOST_CELLS);
		return 2;
	}
	for (long number = 0; number < cells; number++) {
		const char *cell = sc_cell_create(PAGE, SC_RW);
		long place = number * VISITED / cells;

		if (!cell) {
			puts("out of memory");
			return 1;
		}
		visited[place] = cell + place * LINE % PAGE; /* Each in a cache set of its own. */
	}

	for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
		for (int place = 0; place < VISITED; place++) {
			const char *address = visited[place];
			uint64_t earlier_misses = sc_second_level_tlb_misses();
			long first = timed_load(address), second = timed_load(address);

			/* Pseudo-LRU lets a few cells stay in the first level. */
			if (sc_second_level_tlb_misses() == earlier_misses + 1 && round >= 0) {
				added += first - second;
				misses++;
			}
		}
	}
	if (misses < ROUNDS * VISITED / 2) {
		puts("most loads hit. The TLBs hold too many cells for this program.");
		return 1;
	}
	added = added * 100 / misses;
	printf("metric: cycles %ld.%02ld cycles\n", added / 100, added % 100);
	return 0;
}

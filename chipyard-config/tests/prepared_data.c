/* Prints what the supervisor allows of prepared data, and which lines a warming leaves cached. */
#include <securecells.h>
#include <stdio.h>

/* The test's cache has 256 sets of 2 ways, so lines this far apart share a set. */
#define STRIDE 16384
#define LINE 2560
#define HIT_CYCLES_BELOW 80

SC_PREPARED static struct {
	char data[4 * STRIDE];
	uint32_t offsets[4], wild_offset;
} prepared = {
	.data = { [LINE] = 7 },
	.offsets = { LINE, STRIDE + LINE, LINE, 2 * STRIDE + LINE },
	.wild_offset = -1,
};

static char ordinary[4096] __attribute__((aligned(4096)));

static void read_byte(void *address)
{
	(void)*(volatile char *)address;
}

static __attribute__((noipa)) const char *cached(const volatile char *address)
{
	uint64_t start = sc_cycles();

	(void)*address;
	__sync_synchronize();
	return sc_cycles() - start < HIT_CYCLES_BELOW ? "hit" : "miss";
}

static void say(const char *what, bool allowed)
{
	printf("%s: %s\n", what, allowed ? "allowed" : "refused");
}

int main(void)
{
	struct sc_fault fault;
	const char *found[4];
	char *cell;

	say("a read with no cell", !sc_catch(read_byte, prepared.data, &fault));
	say("a cell of other memory", sc_cell_create_from(ordinary, 1, SC_R));
	say("a cell from mid-page", sc_cell_create_from(prepared.data + 8, 1, SC_R));
	say("a cell past the end", sc_cell_create_from(prepared.data, 2 * sizeof(prepared), SC_R));
	say("a cell that wraps around", sc_cell_create_from(prepared.data, -1, SC_R));
	cell = sc_cell_create_from(prepared.data, sizeof(prepared.data), SC_RW);
	say("a cell", cell);
	say("a second cell of its pages", sc_cell_create_from(prepared.data + STRIDE, 1, SC_R));
	say("offsets in that cell", !sc_warm_cache(&prepared, (uint32_t *)prepared.data, 1));
	say("offsets past the end", !sc_warm_cache(&prepared, prepared.offsets, 1L << 62));
	say("an offset outside memory", !sc_warm_cache(&prepared, &prepared.wild_offset, 1));
	say("a base in other memory", !sc_warm_cache(ordinary, prepared.offsets, 1));
	say("a warming", !sc_warm_cache(&prepared, prepared.offsets, 4));

	/* Another line of each page first, so that no timed read misses a TLB. A miss would evict. */
	for (int page = 0; page < 4; page++)
		cached(cell + page * STRIDE);
	found[0] = cached(cell + LINE);
	found[2] = cached(cell + 2 * STRIDE + LINE);
	found[1] = cached(cell + STRIDE + LINE);
	found[3] = cached(cell + 3 * STRIDE + LINE);
	printf("%s %s %s %s, holding %d\n", found[0], found[1], found[2], found[3], cell[LINE]);
	return 0;
}

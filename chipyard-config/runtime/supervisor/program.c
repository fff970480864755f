/* Lays the program out, starts it, and gives it more divisions and cells. */
#include "abi.h"
#include "sbi.h"
#include "supervisor.h"

#define FIRST_CREATED_CELL (1UL << 37)
#define ARGUMENTS_SIZE 4096

extern const uint32_t gate_divisions[], gate_divisions_end[];
extern char sc_start[];

static uintptr_t next_cell = FIRST_CREATED_CELL;

static uintptr_t state_end(long division)
{
	return (uintptr_t)(STATE_INDEX + division) << STATE_SHIFT;
}

static bool is_empty(const struct region *region)
{
	return region->start == region->end;
}

long division_create(void)
{
	char *memory = memory_allocate(STATE_CELL_SIZE);
	long division = memory ? space_add_division() : -1;
	uintptr_t end = state_end(division);
	struct region state = {
		end - STATE_CELL_SIZE, end, (uintptr_t)memory, division, SC_RW | SC_PINNED
	};

	if (division < 0 || division >= MOST_DIVISIONS || !space_map(&state))
		return -1;
	*(uintptr_t *)(memory + STATE_CELL_SIZE + STATE_STACK) =
		end - STATE_SIZE - 16 * layout_jitter(PAGE_SIZE / 16);
	for (const struct region *region = image_regions; region < image_regions_end; region++)
		if (!is_empty(region) && (region->owner == division || region->owner == EVERY_DIVISION))
			space_share(division, region);
	return division;
}

uintptr_t cell_create(long owner, size_t size, long rights, uintptr_t physical)
{
	struct region cell = { .start = next_cell, .owner = owner, .rights = rights };
	bool is_usable = rights & SC_R || (rights & SC_RWX) == SC_X;

	if (!size || !is_usable || rights & ~(SC_RWX | SC_PINNED))
		return 0;
	cell.physical = physical ?: (uintptr_t)memory_allocate(size);
	cell.end = cell.start + ((size + PAGE_SIZE - 1) & -PAGE_SIZE);
	if (!cell.physical || !space_map(&cell))
		return 0;
	/* The gap makes an overrun fault. */
	next_cell = cell.end + (1 + layout_jitter(16)) * PAGE_SIZE;
	return cell.start;
}

static long highest_named_division(void)
{
	long highest = SC_MAIN;

	for (const uint32_t *division = gate_divisions; division < gate_divisions_end; division++)
		if (*division > highest)
			highest = *division;
	for (const struct region *region = image_regions; region < image_regions_end; region++)
		if (!is_empty(region) && region->owner > highest)
			highest = region->owner;
	return highest;
}

static bool lay_out(void)
{
	struct region pool = {
		(uintptr_t)pool_start, MEMORY_END, (uintptr_t)pool_start, SUPERVISOR, SC_RW | SC_PINNED
	};

	if (!space_init())
		return false;
	for (const struct region *region = image_regions; region < image_regions_end; region++)
		if (!is_empty(region) && !space_map(region))
			return false;
	if (!space_map(&pool))
		return false;
	for (long left = highest_named_division(); left; left--)
		if (division_create() < 0)
			return false;
	return true;
}

/* The arguments go on the main division's stack. The host writes physical addresses into argv. */
static _Noreturn void start_main(void)
{
	uintptr_t end = state_end(SC_MAIN), offset = end - 1 - space_readable(SC_MAIN, end - 1);
	uintptr_t *stack = (uintptr_t *)(end + STATE_STACK - offset);
	uint64_t *words = (uint64_t *)(*stack - ARGUMENTS_SIZE - offset);

	*stack -= ARGUMENTS_SIZE;
	if (firmware_call(SBI_HOST, SBI_HOST_ARGUMENTS, (uintptr_t)words, ARGUMENTS_SIZE, 0))
		fail("the program's arguments take more than 4096 bytes");
	for (uint64_t number = 1; number <= words[0]; number++)
		words[number] += offset;

	/* With the floating-point unit off, its registers cannot carry anything between divisions. */
	csr_clear(sstatus, STATUS_SPP | STATUS_SPIE | STATUS_FS);
	csr_write(sepc, sc_start);
	space_activate();
	space_resume_as(SC_MAIN);
	enter_user(words[0], *stack + sizeof(*words), *stack);
}

_Noreturn void supervisor_main(void)
{
	memory_init();
	if (!lay_out())
		fail("the program and its divisions do not fit in memory");
	start_main();
}

/* Data that was made before the run: cells of it, and a cache that is warm with it. */
#include "sbi.h"
#include "supervisor.h"

extern char prepared_start[], prepared_end[];

/* Pages are taken in rising order, so that none can be in two cells. */
static uintptr_t first_untaken = (uintptr_t)prepared_start;
static uintptr_t cells_start, cells_end;

static bool is_untaken(uintptr_t address, size_t size)
{
	return address >= first_untaken && address <= (uintptr_t)prepared_end &&
	       size <= (uintptr_t)prepared_end - address;
}

uintptr_t cell_create_from(long owner, uintptr_t contents, size_t size, long rights)
{
	uintptr_t cell;

	if (contents % PAGE_SIZE || !is_untaken(contents, size))
		return 0;
	cell = cell_create(owner, size, rights, contents);
	if (!cell)
		return 0;
	first_untaken = (contents + size + PAGE_SIZE - 1) & -PAGE_SIZE;
	cells_start = cells_start ?: cell;
	cells_end = cell + size;
	return cell;
}

/* Were the offsets in a cell, the cache's state would tell the caller what another division holds. */
long warm_cache(uintptr_t base, uintptr_t offsets, size_t count)
{
	if (base < (uintptr_t)prepared_start || base >= (uintptr_t)prepared_end ||
	    count > MEMORY_END || !is_untaken(offsets, count * sizeof(uint32_t)) ||
	    firmware_call(SBI_HOST, SBI_HOST_WARM_LIST, base, offsets, count))
		return -1;
	/* A line of a page table serves 512 lines of data, so the cache would have kept it. */
	space_warm(cells_start, cells_end);
	return 0;
}

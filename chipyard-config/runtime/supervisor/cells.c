/* The address space as a table of cells. */
#include <string.h>

#include "table.h"

typedef uint64_t __attribute__((may_alias)) offer_pair;

struct table *table;

/*
 * The core reads only the divisions and slots that are in use, so the rest of the table is filled
 * in as it is needed, a whole line of slots at a time. Spare room then costs only addresses, and
 * growing by much at once saves copying.
 */
#define LEAP 8
#define MOST_ROWS_TO_LEAP_FROM 256
/* Until then a row only doubles, so that the words of one cell do not crowd a few cache sets. */
#define LINES_TO_LEAP_FROM 8

static size_t slots_filled_in(void)
{
	return (table->slots + SLOTS_PER_LINE - 1) & -SLOTS_PER_LINE;
}

static void fill_in(long division, size_t first_slot, size_t count)
{
	offer_pair *pair = (offer_pair *)(offers_row(table, division) + first_slot);

	memset(rights_row(table, division) + first_slot, SC_BYTE_NO_RIGHTS, count);
	for (offer_pair *end = pair + count / 2; pair < end; pair++)
		*pair = (uint64_t)SC_NO_OFFER << 32 | SC_NO_OFFER;
}

/* The core may be walking the old table, so the new one is made whole before it is used. */
static bool resize(uint32_t rows, uint32_t lines)
{
	struct table *old = table;
	struct table *new = memory_reserve((size_t)lines * SLOTS_PER_LINE * (16 + 5 * rows));

	if (!new)
		return false;
	*new = (struct table){ rows, lines, old ? old->divisions : 1, old ? old->slots : 1 };
	if (old) {
		size_t filled = slots_filled_in();

		memcpy(descriptors(new) + 1, descriptors(old) + 1, (old->slots - 1) * sizeof(descriptor));
		for (long division = 0; division < old->divisions; division++) {
			memcpy(rights_row(new, division), rights_row(old, division), filled);
			memcpy(offers_row(new, division), offers_row(old, division), 4 * filled);
		}
	}
	table = new;
	return true;
}

static bool make_room_for_a_slot(void)
{
	uint32_t growth = table->lines == LINES_TO_LEAP_FROM ? LEAP : 2;

	if (table->slots < slots_filled_in())
		return true;
	if (table->slots == row_length(table) && !resize(table->rows, growth * table->lines))
		return false;
	for (long division = 0; division < table->divisions; division++)
		fill_in(division, table->slots, SLOTS_PER_LINE);
	return true;
}

/* The first slot whose cell ends at `address` or above. */
static size_t slot_from(uintptr_t address)
{
	size_t low = 1, high = table->slots;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (last_page(descriptors(table)[middle]) < address >> PAGE_SHIFT)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* The slot of the cell that holds `address`, or 0. */
static size_t slot_of(uintptr_t address)
{
	size_t slot = slot_from(address);

	if (slot == table->slots || first_page(descriptors(table)[slot]) > address >> PAGE_SHIFT)
		return 0;
	return slot;
}

static bool is_division(long number)
{
	return (unsigned long)number < table->divisions;
}

bool space_init(void)
{
	if (!resize(4, 1))
		return false;
	fill_in(SUPERVISOR, 0, SLOTS_PER_LINE);
	return true;
}

/* Nobody has a right or an offer in a slot past the last, so only one in the middle needs this. */
static void clear_slot_by_moving_later_ones(size_t slot)
{
	size_t later = table->slots - slot;

	for (long division = 0; division < table->divisions; division++) {
		uint8_t *rights = rights_row(table, division) + slot;
		uint32_t *offers = offers_row(table, division) + slot;

		for (size_t moved = later; moved; moved--) {
			rights[moved] = rights[moved - 1];
			offers[moved] = offers[moved - 1];
		}
		*rights = SC_BYTE_NO_RIGHTS;
		*offers = SC_NO_OFFER;
	}
	for (size_t moved = table->slots; moved > slot; moved--)
		descriptors(table)[moved] = descriptors(table)[moved - 1];
}

/*
 * Once the program runs, every new cell sorts after the supervisor's. So the slots that the
 * supervisor itself runs from never move under it.
 */
bool space_map(const struct region *region)
{
	size_t slot;

	if (!make_room_for_a_slot())
		return false;
	slot = slot_from(region->start);
	if (slot < table->slots)
		clear_slot_by_moving_later_ones(slot);
	if (is_division(region->owner))
		rights_row(table, region->owner)[slot] |= region->rights & SC_RWX;
	descriptors(table)[slot] =
		DESCRIPTOR_VALID | (region->rights & SC_PINNED ? DESCRIPTOR_PINNED : 0) |
		(descriptor)(region->physical >> PAGE_SHIFT) << DESCRIPTOR_PHYSICAL_SHIFT |
		(descriptor)((region->end - 1) >> PAGE_SHIFT) << VIRTUAL_PAGE_BITS |
		region->start >> PAGE_SHIFT;
	table->slots++;
	return true;
}

long space_add_division(void)
{
	uint32_t growth = table->rows <= MOST_ROWS_TO_LEAP_FROM ? LEAP : 2;

	if (table->divisions == table->rows && !resize(growth * table->rows, table->lines))
		return -1;
	fill_in(table->divisions, 0, slots_filled_in());
	return table->divisions++;
}

void space_share(long division, const struct region *region)
{
	rights_row(table, division)[slot_of(region->start)] |= region->rights & SC_RWX;
}

long space_rights(long division, uintptr_t address)
{
	size_t slot = slot_of(address);

	return slot && is_division(division) ? rights_row(table, division)[slot] & SC_RWX : -1;
}

long space_offer(long division, uintptr_t address)
{
	size_t slot = slot_of(address);

	return slot && is_division(division) ? (long)offers_row(table, division)[slot] : -1;
}

uintptr_t space_readable(long division, uintptr_t address)
{
	size_t slot = slot_of(address);
	descriptor cell = descriptors(table)[slot];
	uint32_t physical = cell >> DESCRIPTOR_PHYSICAL_SHIFT;

	if (!slot || !(cell & DESCRIPTOR_VALID) || !(rights_row(table, division)[slot] & SC_R))
		return 0;
	return address + ((physical - first_page(cell)) << PAGE_SHIFT);
}

void space_activate(void)
{
	uint64_t satp = (uint64_t)SC_SATP_MODE << SATP_MODE_SHIFT | (uintptr_t)table >> PAGE_SHIFT;

	csr_write(satp, satp);
	if (csr_read(satp) != satp)
		fail("this core has no SecureCells. Run the program's .sv39 build on it.");
	flush_tlbs();
}

/* The TLBs hold a cell of any size in one entry, so its part of the table is seldom read. */
void space_warm(uintptr_t start, uintptr_t end)
{
	(void)start, (void)end;
}

long space_caller(void)
{
	return csr_read(SC_CSR_URID);
}

void space_resume_as(long division)
{
	csr_write(SC_CSR_URID, division);
	csr_write(SC_CSR_UXID, 0);
}

/* The address space as Sv39 page tables, in which every division is the same. */
#include "sbi.h"
#include "supervisor.h"

#define SV39 8UL
#define LEVELS 3
#define INDEX_BITS 9
#define PTE_VALID 0x01
#define PTE_USER 0x10
#define PTE_ACCESSED_AND_DIRTY 0xc0
#define PTE_PAGE_SHIFT 10

static uint64_t *root;
static long divisions = 1;

static uintptr_t target_of(uint64_t entry)
{
	return entry >> PTE_PAGE_SHIFT << PAGE_SHIFT;
}

static uint64_t pointing_to(uintptr_t physical)
{
	return physical >> PAGE_SHIFT << PTE_PAGE_SHIFT | PTE_VALID;
}

/* The entry for `address`, `height` levels above the smallest pages. NULL if there is none. */
static uint64_t *entry_for(uintptr_t address, int height, bool create)
{
	uint64_t *entries = root;

	if (address >> (PAGE_SHIFT + LEVELS * INDEX_BITS - 1))
		return NULL;
	for (int level = LEVELS - 1;; level--) {
		uint64_t *entry =
			entries + (address >> (PAGE_SHIFT + level * INDEX_BITS)) % (1 << INDEX_BITS);

		if (level == height || *entry & SC_RWX)
			return entry;
		if (!*entry) {
			void *below = create ? memory_allocate(PAGE_SIZE) : NULL;

			if (!below)
				return NULL;
			*entry = pointing_to((uintptr_t)below);
		}
		entries = (uint64_t *)target_of(*entry);
	}
}

bool space_init(void)
{
	root = memory_allocate(PAGE_SIZE);
	return root;
}

/* The program gets pages of 4 KiB, as in the paper. The supervisor's pool gets large ones. */
bool space_map(const struct region *region)
{
	int height = region->start == (uintptr_t)pool_start;
	size_t step = PAGE_SIZE << height * INDEX_BITS;
	uint64_t flags = PTE_ACCESSED_AND_DIRTY | (region->rights & SC_RWX) |
			 (region->owner == SUPERVISOR ? 0 : PTE_USER);
	uint64_t *entry = NULL;

	for (size_t offset = 0; offset < region->end - region->start; offset += step) {
		/* Only the first entry in each table needs a walk. */
		if ((uintptr_t)entry % PAGE_SIZE == 0)
			entry = entry_for(region->start + offset, height, true);
		if (!entry)
			return false;
		*entry++ = pointing_to(region->physical + offset) | flags;
	}
	return true;
}

long space_add_division(void)
{
	return divisions++;
}

void space_share(long division, const struct region *region)
{
	(void)division, (void)region;
}

long space_rights(long division, uintptr_t address)
{
	uint64_t *entry = entry_for(address, 0, false);

	if (!entry || !*entry || (unsigned long)division >= (unsigned long)divisions)
		return -1;
	return (division == SUPERVISOR) == !(*entry & PTE_USER) ? *entry & SC_RWX : 0;
}

long space_offer(long division, uintptr_t address)
{
	return space_rights(division, address) < 0 ? -1 : (long)SC_NO_OFFER;
}

long space_audit(void)
{
	return 0; /* There is no isolation to break. */
}

uintptr_t space_readable(long division, uintptr_t address)
{
	long rights = space_rights(division, address);

	if (rights < 0 || !(rights & SC_R))
		return 0;
	return target_of(*entry_for(address, 0, false)) + address % PAGE_SIZE;
}

void space_activate(void)
{
	csr_write(satp, SV39 << SATP_MODE_SHIFT | (uintptr_t)root >> PAGE_SHIFT);
	flush_tlbs();
}

void space_warm(uintptr_t start, uintptr_t end)
{
	while (start < end) {
		uintptr_t table_end = (start | ((PAGE_SIZE << INDEX_BITS) - 1)) + 1;
		size_t size = (table_end < end ? table_end : end) - start;
		size_t pages = (size + PAGE_SIZE - 1) / PAGE_SIZE;
		uint64_t *first = entry_for(start, 0, false);

		if (first)
			firmware_call(SBI_HOST, SBI_HOST_WARM_RANGE, (uintptr_t)first,
				      pages * sizeof(*first), 0);
		start = table_end;
	}
}

long space_caller(void)
{
	return SC_MAIN;
}

void space_resume_as(long division)
{
	(void)division;
}

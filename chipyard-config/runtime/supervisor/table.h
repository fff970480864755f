/* The table that the core reads. docs/securecells-isa.md gives its layout. */
#ifndef TABLE_H
#define TABLE_H

#include "supervisor.h"

#define SLOTS_PER_LINE 64
#define VIRTUAL_PAGE_BITS 36
#define DESCRIPTOR_PHYSICAL_SHIFT 72
#define DESCRIPTOR_PINNED ((descriptor)1 << 126)
#define DESCRIPTOR_VALID ((descriptor)1 << 127)

typedef unsigned __int128 descriptor;

/* Slot 0. */
struct table {
	uint32_t rows, lines, divisions, slots;
};

extern struct table *table;

static inline size_t row_length(const struct table *of)
{
	return (size_t)of->lines * SLOTS_PER_LINE;
}

static inline descriptor *descriptors(struct table *of)
{
	return (descriptor *)of;
}

static inline uint8_t *rights_row(struct table *of, long division)
{
	return (uint8_t *)(descriptors(of) + row_length(of)) + division * row_length(of);
}

static inline uint32_t *offers_row(struct table *of, long division)
{
	return (uint32_t *)rights_row(of, of->rows) + division * row_length(of);
}

static inline uint64_t first_page(descriptor cell)
{
	return cell & ((1UL << VIRTUAL_PAGE_BITS) - 1);
}

static inline uint64_t last_page(descriptor cell)
{
	return first_page(cell >> VIRTUAL_PAGE_BITS);
}

#endif

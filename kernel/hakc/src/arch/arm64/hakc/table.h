/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _HAKC_TABLE_H
#define _HAKC_TABLE_H

#include <linux/hakc.h>
#include <linux/hakc_abi.h>

/* What is known of each page. These are bytes, so that two processors may each set one. */
union hakc_page {
	struct {
		bool is_painted;		/* It has had an entry that is not 0. */
		bool is_described;		/* Its struct page has been granted. */
		bool continues;			/* It was allocated with the page before it. */
		enum __packed { HAKC_ORDINARY, HAKC_FOR_PER_CPU, HAKC_FOR_STACK, HAKC_ABSENT } use;
	};
	u32 any;
};

/* The part of the linear map that the table covers. */
extern unsigned long hakc_memory_start, hakc_memory_size;
extern union hakc_page *hakc_pages;

static inline bool hakc_is_linear(unsigned long address)
{
	return address - hakc_memory_start < hakc_memory_size;
}

static inline union hakc_page *hakc_page_at(unsigned long linear)
{
	return &hakc_pages[(linear - hakc_memory_start) >> PAGE_SHIFT];
}

unsigned long hakc_translate(unsigned long address);

/* The same byte in the linear map, or 0 if it is not memory. Any value will do. */
static inline unsigned long hakc_linear(unsigned long address)
{
	return likely(hakc_is_linear(address)) ? address : hakc_translate(address);
}

static inline unsigned int hakc_entry_at(unsigned long address)
{
	unsigned long linear = hakc_linear(address);

	return linear ? READ_ONCE(*hakc_linear_entry(linear)) : 0;
}

static inline unsigned int hakc_raw_bit(unsigned long word)
{
	return word & sizeof(long) ? HAKC_RAW_HIGH : HAKC_RAW_LOW;
}

/* @address with the colour of its memory. */
static inline unsigned long hakc_coloured(unsigned long address)
{
	asm volatile(".arch_extension memtag\n"
		     "ldg %0, [%0]" : "+r"(address));
	return address;
}

/* Sets the entry and the tag of each granule of a range. */
void hakc_paint(unsigned long start, unsigned long size, unsigned int entry, unsigned int colour);

/* The same for whole granules of one page, in the linear map. */
void hakc_paint_in_page(unsigned long linear, unsigned long size, unsigned int entry,
			unsigned long colour);

void hakc_paint_granules(unsigned long start, unsigned long size, u16 *entry, unsigned int value,
			 unsigned long tag);

/* For whole granules of writable memory in the linear map. It does not set is_painted. */
static inline void hakc_paint_heap(unsigned long start, unsigned long size, unsigned int entry,
				   unsigned long colour)
{
	hakc_paint_granules(start, size, hakc_linear_entry(start), entry, colour << HAKC_COLOUR_SHIFT);
}

bool hakc_can_colour(void);

#endif

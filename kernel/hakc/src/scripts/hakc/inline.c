// SPDX-License-Identifier: GPL-2.0-only
/*
 * The fast paths, which the plugin inlines into a compartment's code. Each passes what has the
 * kernel's colour, and leaves the rest to the runtime.
 */
#include "../../include/linux/hakc_abi.h"

#define INLINE __attribute__((__always_inline__))
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#define PAGE_BITS 12

/* With hakc.count=1, the loader makes this a 1. */
#define ZERO_UNLESS_COUNTING						\
	"1:	mov	%0, #0\n"					\
	"	.pushsection " HAKC_FAST_PATHS ", \"a\"\n"		\
	"	.balign	4\n"						\
	"	.long	1b - .\n"					\
	"	.popsection\n"						\
	"	.arch_extension memtag\n"

/* For an address that is about to be used, so that a fault here is one that would come anyway. */
static INLINE unsigned long has_colour(unsigned long address)
{
	unsigned long tag;

	asm volatile(ZERO_UNLESS_COUNTING "ldg %0, [%1]" : "=&r"(tag) : "r"(address));
	return tag;
}

static INLINE unsigned long may_have_colour(unsigned long any_value)
{
	unsigned long tag;

	asm volatile(ZERO_UNLESS_COUNTING
		     "	tbz	%1, #55, 3f\n"
		     "2:	ldg	%0, [%1]\n"
		     "3:	.pushsection __ex_table, \"a\"\n"
		     "	.balign	8\n"
		     "	.long	2b - ., 3b - .\n"
		     "	.popsection" : "=&r"(tag) : "r"(any_value));
	return tag;
}

INLINE unsigned long __hakc_inline_colour(unsigned long any_value)
{
	return may_have_colour(any_value);
}

INLINE unsigned long __hakc_inline_strip(unsigned long value)
{
	return hakc_stripped(value);
}

INLINE void __hakc_inline_access(unsigned long address, const struct hakc_clique *self)
{
	if (unlikely(has_colour(address)))
		__hakc_check_access(address, self);
}

/* For a load, a store or a pointer that is passed on, so @size is small. */
INLINE void __hakc_inline_offset(unsigned long base, unsigned long address, unsigned long size,
				 const struct hakc_clique *self)
{
	if (unlikely((base ^ address) >> PAGE_BITS) ||
	    unlikely(may_have_colour(base) | may_have_colour(address)))
		__hakc_check_range(base, address, size, self);
}

INLINE void __hakc_inline_variable(unsigned long base, unsigned long limit, unsigned long address,
				   unsigned long size, const struct hakc_clique *self)
{
	unsigned long is_counting;

	asm volatile(ZERO_UNLESS_COUNTING : "=r"(is_counting));
	if (unlikely(is_counting || size > limit || address - base > limit - size))
		__hakc_check_variable(base, limit, address, size, self);
}

INLINE void __hakc_inline_call(unsigned long target, const struct hakc_clique *self)
{
	if (unlikely(has_colour(target)))
		__hakc_check_call(target, self);
}

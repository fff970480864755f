// SPDX-License-Identifier: GPL-2.0-only
/*
 * The fast paths, which the plugin inlines into a compartment's code. Each passes what has the
 * kernel's colour, or one of @own: those that are open to the clique and in no other compartment.
 * The runtime sees to the rest.
 */
#include "../../include/linux/hakc_abi.h"

#define INLINE __attribute__((__always_inline__))
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#define PAGE_BITS 12
#define TAG_SHIFT 56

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

static INLINE int is_foreign(unsigned long tag, unsigned long own)
{
	return unlikely(tag) && unlikely(tag & 1 || !(own >> (tag >> TAG_SHIFT) & 1));
}

INLINE unsigned long __hakc_inline_is_foreign(unsigned long any_value, unsigned long own)
{
	return is_foreign(may_have_colour(any_value), own);
}

/* For a gate: 0 for the kernel, 1 for its own compartment, and 2 for what may be another. */
INLINE unsigned long __hakc_inline_caller(unsigned long return_address, unsigned long own)
{
	unsigned long tag = has_colour(return_address);

	return !tag ? 0 : is_foreign(tag, own) ? 2 : 1;
}

INLINE unsigned long __hakc_inline_strip(unsigned long value)
{
	return hakc_stripped(value);
}

INLINE void __hakc_inline_access(unsigned long address, unsigned long own,
				 const struct hakc_clique *self)
{
	if (is_foreign(has_colour(address), own))
		__hakc_check_access(address, self);
}

/* For a load or a store, or with a @size of 0 for a pointer that is passed on. */
INLINE void __hakc_inline_offset(unsigned long base, unsigned long address, unsigned long size,
				 unsigned long own, const struct hakc_clique *self)
{
	if (!unlikely((base ^ address) >> PAGE_BITS)) {
		unsigned long from = size ? has_colour(base) : may_have_colour(base);
		unsigned long to = size ? has_colour(address) : may_have_colour(address);

		if (!unlikely(from | to) || (from == to && !is_foreign(to, own)))
			return;
	}
	__hakc_check_range(base, address, size, self);
}

/* The same for a constant offset. No input can change it, so it may cross a page. */
INLINE void __hakc_inline_step(unsigned long base, unsigned long address, unsigned long size,
			       unsigned long own, const struct hakc_clique *self)
{
	unsigned long from = may_have_colour(base);
	unsigned long to = size ? has_colour(address) : may_have_colour(address);

	if (unlikely(from | to) && (from != to || is_foreign(to, own)))
		__hakc_check_range(base, address, size, self);
}

/* A short range lies in two blocks at most. */
INLINE void __hakc_inline_range(unsigned long base, unsigned long address, unsigned long size,
				unsigned long own, const struct hakc_clique *self)
{
	unsigned long last = address + size - 1;

	if (!unlikely(size - 1 >= HAKC_BLOCK || ((base ^ address) | (base ^ last)) >> PAGE_BITS)) {
		unsigned long from = may_have_colour(base);

		if (!unlikely(may_have_colour(address) != from || may_have_colour(last) != from) &&
		    !is_foreign(from, own))
			return;
	}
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

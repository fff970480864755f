// SPDX-License-Identifier: GPL-2.0-only
/*
 * The fast paths, which the plugin inlines into a compartment's code. Each passes memory that has
 * one of the colours in @quick, which by themselves show that the clique may use it. The runtime
 * sees to the rest.
 *
 * An @anchor is the pointer that members are reached from, and @offset leads to one that is known to
 * be in the object. One check serves them all, since the processor holds each to that colour.
 */
#include "../../include/linux/hakc_abi.h"

#define INLINE __attribute__((__always_inline__))
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#define PAGE_BITS 12
#define COLOUR_BIT(n) (1UL << (HAKC_COLOUR_SHIFT + (n)))

/* With hakc.count=1 the loader changes each instruction that is listed so, to close the path. */
#define LISTED_IN(table, instruction)					\
	"1:	" instruction "\n"					\
	"	.pushsection " table ", \"a\"\n"			\
	"	.balign	4\n"						\
	"	.long	1b - .\n"					\
	"	.popsection"

/* The kernel skips an "ldg" that faults, so any value will do. */
static INLINE unsigned long coloured(unsigned long address)
{
	asm volatile(".arch_extension memtag\n"
		     LISTED_IN(HAKC_TAG_LOADS, "ldg %0, [%0]") : "+r"(address));
	return address;
}

static INLINE int has_one_of(unsigned long pointer, unsigned long colours)
{
	return colours >> hakc_colour_in(pointer) & 1;
}

/*
 * The first compartment of a policy often has these colours: 4 for granted objects, 6 for raw data,
 * and 5 and 7 for one or two cliques. A bit or two then tell each kind from the rest. No object that it
 * holds has another colour, as it comes before any other holder.
 */
#define FOUR_TO_SEVEN 0xf0

/* Branches on one bit each are shorter than the mask and comparison that they would be merged to. */
#define KEEP_APART(value) ({ asm volatile("" : "+r"(value)); })

static INLINE int is_quick(unsigned long *pointer, unsigned long quick)
{
	if (quick != FOUR_TO_SEVEN)
		return has_one_of(*pointer, quick);
	if (unlikely(*pointer & COLOUR_BIT(3)))
		return 0;
	KEEP_APART(*pointer);
	return !!(*pointer & COLOUR_BIT(2));
}

/* For a value that need not be one of the kernel's addresses. */
static INLINE int needs_runtime(unsigned long value, unsigned long quick)
{
	if (!hakc_is_upper(value))
		return 0;
	value = coloured(value);
	return !is_quick(&value, quick);
}

INLINE unsigned long __hakc_inline_is_counting(void)
{
	unsigned long is_counting;

	asm volatile(LISTED_IN(HAKC_SWITCHES, "mov %0, #0") : "=r"(is_counting));
	return is_counting;
}

INLINE unsigned long __hakc_inline_strip(unsigned long value)
{
	return hakc_stripped(value);
}

INLINE unsigned long __hakc_inline_uncolour(unsigned long pointer)
{
	return hakc_uncoloured(pointer);
}

INLINE unsigned long __hakc_inline_access(unsigned long anchor, unsigned long offset,
					  unsigned long quick, unsigned long origin,
					  unsigned long source, unsigned long how,
					  const struct hakc_clique *self)
{
	unsigned long pointer = coloured(anchor + offset);

	if (likely(is_quick(&pointer, quick)))
		return pointer - offset;
	return __hakc_check_access(hakc_uncoloured(pointer), origin, source, how, self) - offset;
}

/*
 * For an anchor that was moved from @base. It must stay in the page, and keep its colour except for
 * HAKC_RAW_COLOUR, so that it does not cross between a clique's memory and the kernel's.
 */
INLINE unsigned long __hakc_inline_offset(unsigned long base, unsigned long anchor,
					  unsigned long offset, unsigned long size,
					  unsigned long quick, unsigned long origin,
					  unsigned long source, unsigned long how,
					  const struct hakc_clique *self)
{
	unsigned long compared = quick == FOUR_TO_SEVEN ? COLOUR_BIT(1) - 1 : ~COLOUR_BIT(1);
	unsigned long from = coloured(base), to = coloured(anchor);

	_Static_assert(HAKC_RAW_COLOUR == 1 << 1, "");
	if (likely(!((from ^ to) & compared & -(1UL << PAGE_BITS)))) {
		KEEP_APART(to);
		if (likely(is_quick(&to, quick)))
			return to;
	}
	return __hakc_check_range(hakc_uncoloured(from), hakc_uncoloured(to) + offset, size, origin,
				  source, how, self) - offset;
}

/* The same for a pointer that is passed on, which need not be one of the kernel's. */
INLINE void __hakc_inline_handover(unsigned long base, unsigned long address, unsigned long quick,
				   unsigned long origin, unsigned long source, unsigned long how,
				   const struct hakc_clique *self)
{
	if (likely(hakc_is_upper(address)))
		__hakc_inline_offset(base, address, 0, 0, quick, origin, source, how, self);
}

INLINE void __hakc_inline_pass(unsigned long anchor, unsigned long offset, unsigned long quick,
			       unsigned long origin, unsigned long source, unsigned long how,
			       const struct hakc_clique *self)
{
	if (unlikely(needs_runtime(anchor, quick)))
		__hakc_check_passed(anchor, offset, origin, source, how, self);
}

INLINE void __hakc_inline_receive(unsigned long address, unsigned long quick, unsigned long origin,
				  unsigned long source, unsigned long how,
				  const struct hakc_clique *self)
{
	if (unlikely(needs_runtime(address, quick)))
		__hakc_receive(origin, source, how, self);
}

/* All the copies of a per-CPU object are granted together, so one can stand for them. */
INLINE unsigned long __hakc_inline_first_copy(unsigned long pointer)
{
	return pointer ? pointer + __per_cpu_offset[0] : 0;
}

/* @pointer has its colour. @harmless are those of memory where a pointer grants nothing anyway. */
INLINE void __hakc_inline_raw_write(unsigned long pointer, unsigned long offset, unsigned long size,
				    unsigned long quick, unsigned long harmless)
{
	if (unlikely(quick == FOUR_TO_SEVEN ? !(pointer & (COLOUR_BIT(1) | COLOUR_BIT(0))) :
					      !has_one_of(pointer, harmless)))
		__hakc_note_raw_write(hakc_uncoloured(pointer) + offset, size);
}

/* @highest is the largest of the words that have been written. */
INLINE void __hakc_inline_note_data(unsigned long highest, unsigned long to, unsigned long from,
				    unsigned long size, const struct hakc_clique *self)
{
	if (unlikely(highest >= -(1UL << HAKC_ADDRESS_BITS)))
		__hakc_note_data(to, from, size, self);
}

INLINE void __hakc_inline_variable(unsigned long base, unsigned long limit, unsigned long address,
				   unsigned long size, const struct hakc_clique *self)
{
	if (!likely(!__hakc_inline_is_counting() && size <= limit && address - base <= limit - size))
		__hakc_check_variable(base, limit, address, size, self);
}

/* In code with one of its @own colours, only a gate has a type before it. */
INLINE void __hakc_inline_call(unsigned long target, unsigned long type, unsigned long quick,
			       unsigned long own, unsigned long source, const struct hakc_clique *self)
{
	unsigned long pointer = coloured(target);

	if (likely(quick == FOUR_TO_SEVEN ? is_quick(&pointer, quick) : has_one_of(pointer, own))) {
		KEEP_APART(pointer);
		if (likely(quick != FOUR_TO_SEVEN || pointer & COLOUR_BIT(0)) &&
		    likely(((unsigned int *)target)[-1] == type))
			return;
	}
	__hakc_check_call(target, type, source, self);
}

/* For a gate. It is true if the gate must take its slow path. */
INLINE unsigned long __hakc_inline_is_new(unsigned long argument, unsigned long quick)
{
	return needs_runtime(argument, quick);
}

/* These two are the same in two steps, for an argument that is certain to be used. */
INLINE unsigned long __hakc_inline_colour(unsigned long argument)
{
	return coloured(argument);
}

INLINE unsigned long __hakc_inline_is_slow(unsigned long pointer, unsigned long quick)
{
	return !is_quick(&pointer, quick);
}

/* It is true if the argument may have to be borrowed. */
INLINE unsigned long __hakc_inline_accept(unsigned long argument, unsigned long quick,
					  unsigned long caller, const struct hakc_clique *self)
{
	return needs_runtime(argument, quick) && __hakc_accept(argument, caller, self);
}

/*
 * It is true if a slot with the colour of @anchor may be a clique's, and @pointer may lead into a
 * granted object. The slot has one of the @slots colours if so.
 */
static INLINE int may_be_kept(unsigned long anchor, unsigned long slots, unsigned long *pointer,
			      unsigned long is_per_cpu, unsigned long quick, unsigned long harmless)
{
	if (likely(quick == FOUR_TO_SEVEN ? !(anchor & COLOUR_BIT(0)) : !has_one_of(anchor, slots)))
		return 0;
	if (is_per_cpu)
		*pointer += __per_cpu_offset[0];
	else if (!hakc_is_upper(*pointer))
		return 0;
	if (quick != FOUR_TO_SEVEN)
		return !has_one_of(coloured(*pointer), harmless);
	return !(coloured(*pointer) & (COLOUR_BIT(1) | COLOUR_BIT(0))) && has_one_of(anchor, slots);
}

INLINE void __hakc_inline_keep(unsigned long anchor, unsigned long slots, unsigned long pointer,
			       unsigned long is_per_cpu, unsigned long quick, unsigned long harmless)
{
	if (unlikely(may_be_kept(anchor, slots, &pointer, is_per_cpu, quick, harmless)))
		__hakc_keep(pointer);
}

INLINE void __hakc_inline_check_kept(unsigned long anchor, unsigned long slots,
				     unsigned long pointer, unsigned long is_per_cpu,
				     unsigned long quick, unsigned long harmless,
				     const struct hakc_clique *self)
{
	if (unlikely(may_be_kept(anchor, slots, &pointer, is_per_cpu, quick, harmless)))
		__hakc_check_kept(pointer, self);
}

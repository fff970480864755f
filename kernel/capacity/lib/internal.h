/* SPDX-License-Identifier: MIT */
#ifndef CAPACITY_INTERNAL_H
#define CAPACITY_INTERNAL_H

#include <stdint.h>

#include "capacity.h"

enum {
	SYS_capac_init = 600,
	SYS_capac_enter,
	SYS_capac_exit,
	SYS_capac_limit_fd,
	SYS_capac_delegate_fd,
	SYS_capac_delegate_ptr,
};

#define GRANULE		16
#define TAGGING_UNIT	(2 * GRANULE)
#define ADDRESS_MASK	(~0UL >> 8)
#define TAGGED		0x20	/* PROT_MTE, which musl does not define. */

_Noreturn void __capac_abort(const char *why);
int __capac_start_heap(void);
int __capac_start_frames(void);

static inline uintptr_t context(void)
{
	uintptr_t value;

	__asm__ volatile("mov %0, x18" : "=r"(value) : : "memory");
	return value;
}

static inline uintptr_t with_tag(uintptr_t address, unsigned long tag)
{
	return (address & ADDRESS_MASK) | (tag ? CAPAC_PRIVATE_POINTER | tag << CAPAC_TAG_SHIFT : 0);
}

static inline unsigned int tag_in(uintptr_t pointer)
{
	return pointer >> CAPAC_TAG_SHIFT & 0xf;
}

static inline unsigned int tag_at(uintptr_t address)
{
	__asm__ volatile("ldg %0, [%0]" : "+r"(address) : : "memory");
	return tag_in(address);
}

/* These give memory the tag of the pointer. @size is a multiple of TAGGING_UNIT, and not 0. */
#define FOR_EACH_UNIT(instruction, pointer, size)					\
	__asm__ volatile("1: " instruction " %0, [%0], #32\n subs %1, %1, #32\n b.hi 1b"	\
			 : "+r"(pointer), "+r"(size) : : "cc", "memory")

static inline void wipe_and_tag(uintptr_t pointer, size_t size)
{
	FOR_EACH_UNIT("stz2g", pointer, size);
}

static inline void retag(uintptr_t pointer, size_t size)
{
	FOR_EACH_UNIT("st2g", pointer, size);
}

#endif

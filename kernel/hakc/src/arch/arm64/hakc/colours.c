// SPDX-License-Identifier: GPL-2.0-only
/*
 * Whose memory is whose. A tag gives the colour, which compartments share. A signed pointer says
 * which of them it is for, but a pointer from the kernel or from an offset cannot, so a table has
 * the compartment of each block. Where that is 0 the tag means nothing: it may be a process's.
 *
 * There is no lock. What is allocated or freed is one task's alone, and what is lent must be.
 */
#include <linux/memblock.h>
#include <linux/uaccess.h>
#include <linux/vmalloc.h>

#include "colours.h"

static_assert(VA_BITS == HAKC_ADDRESS_BITS && ARCH_DMA_MINALIGN >= HAKC_BLOCK);

static u16 *compartments __ro_after_init;
static phys_addr_t first_byte __ro_after_init;
static unsigned long block_count __ro_after_init;

/* Unlike a walk of the tables, this is safe for any address and in any context. */
static phys_addr_t translate(unsigned long address)
{
	unsigned long flags, result;

	raw_local_irq_save(flags);
	asm volatile("at s1e1r, %0" : : "r"(address));
	isb();
	result = read_sysreg_par();
	raw_local_irq_restore(flags);
	if (result & SYS_PAR_EL1_F)
		return PHYS_ADDR_MAX;
	return (result & PTE_ADDR_MASK) | offset_in_page(address);
}

static __always_inline unsigned long block_at(unsigned long address)
{
	phys_addr_t physical = address < PAGE_END ? __lm_to_phys(address) : translate(address);

	return (physical - first_byte) / HAKC_BLOCK;
}

unsigned long hakc_owner(unsigned long address)
{
	unsigned long block, compartment;

	if (address < PAGE_OFFSET)
		return 0;
	block = block_at(address);
	compartment = block < block_count ? READ_ONCE(compartments[block]) : 0;
	compartment &= HAKC_MAX_COMPARTMENTS;
	return compartment ? HAKC_TOKEN(compartment, BIT(hakc_tag_at(address))) : 0;
}

bool hakc_is_on_loan(unsigned long address)
{
	return READ_ONCE(compartments[block_at(address)]) > HAKC_MAX_COMPARTMENTS;
}

/* This fails on a constant, if the linear map is read-only there too. */
static bool tag_block(void *block, unsigned long colour)
{
	unsigned long done = 0;

	static_assert(HAKC_BLOCK == 8 * MTE_GRANULE_SIZE);
	asm volatile(".arch_extension memtag\n"
		     "1:	st2g	%2, [%1]\n"
		     "	st2g	%2, [%1, #32]\n"
		     "	st2g	%2, [%1, #64]\n"
		     "	st2g	%2, [%1, #96]\n"
		     "	mov	%0, #1\n"
		     "2:\n"
		     _ASM_EXTABLE(1b, 2b)
		     : "+r"(done) : "r"(block), "r"(colour << MTE_TAG_SHIFT) : "memory");
	return done;
}

void hakc_colour(unsigned long start, unsigned long size, unsigned long owner)
{
	unsigned long colour = owner ? __ffs(owner) : 0, address;

	for (address = round_down(start, HAKC_BLOCK); address < start + size; address += HAKC_BLOCK) {
		unsigned long block = block_at(address);

		if (block < block_count && tag_block(__va(first_byte + block * HAKC_BLOCK), colour))
			WRITE_ONCE(compartments[block], hakc_compartment(owner));
	}
}

void hakc_flag_pages(unsigned long start, unsigned long size)
{
	unsigned long address;

	for (address = start & PAGE_MASK; address < start + size; address += PAGE_SIZE)
		set_bit(PG_mte_tagged, &phys_to_page(translate(address))->flags);
}

void hakc_release(const void *start, size_t size)
{
	/* The objects of a cache that is not aligned are never coloured. */
	if (IS_ALIGNED((unsigned long)start | size, HAKC_BLOCK))
		hakc_colour((unsigned long)start, size, 0);
}

bool hakc_can_colour(void)
{
	return compartments;
}

static int __init start_colours(void)
{
	unsigned long count = (memblock_end_of_DRAM() - memblock_start_of_DRAM()) / HAKC_BLOCK;

	if (!system_supports_mte() || !system_supports_address_auth())
		return 0;
	compartments = vzalloc(array_size(count, sizeof(*compartments)));
	if (!compartments)
		return -ENOMEM;
	first_byte = memblock_start_of_DRAM();
	/* Another processor may be freeing memory. It takes no block from the table before this. */
	smp_store_release(&block_count, count);
	return 0;
}
core_initcall(start_colours);

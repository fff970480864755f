// SPDX-License-Identifier: GPL-2.0-only
/*
 * A check puts the colour of an object in the pointer that a function uses for it, and the
 * processor compares the two at each access. So a fault here means that a member lies outside the
 * object, or that the object has changed hands since the check.
 */
#include <linux/xarray.h>
#include <asm/esr.h>
#include <asm/insn.h>

#include "faults.h"
#include "grants.h"
#include "stacks.h"
#include "violations.h"

#define TAG_CHECK_FAULT 0x11

static DEFINE_XARRAY(cliques);

int hakc_register_clique(const struct hakc_clique *clique)
{
	return xa_err(xa_store(&cliques, clique->signing_token, (void *)clique, GFP_KERNEL));
}

static bool is_tag_load(u32 instruction)
{
	return (instruction & 0xffe00c00) == 0xd9600000;
}

/* The base of the address, or else its index. */
static u64 *coloured_register(u32 instruction, struct pt_regs *regs)
{
	unsigned int base = aarch64_insn_decode_register(AARCH64_INSN_REGTYPE_RN, instruction);
	unsigned int index = aarch64_insn_decode_register(AARCH64_INSN_REGTYPE_RM, instruction);
	unsigned int chosen = hakc_is_upper(pt_regs_read_reg(regs, base)) ? base : index;

	if (chosen >= ARRAY_SIZE(regs->regs) ||
	    hakc_colour_in(regs->regs[chosen]) == HAKC_KERNEL_COLOUR)
		return NULL;
	return &regs->regs[chosen];
}

/* In such a cache, a reader is expected to find that its object has been freed. */
static bool is_read_under_rcu(unsigned long address, unsigned long pointer, bool is_write)
{
	struct page *slab = hakc_slab_at(address);
	struct hakc_object object;

	pointer = hakc_uncoloured(pointer);
	return !is_write && slab && slab->slab_cache->flags & SLAB_TYPESAFE_BY_RCU &&
	       hakc_find_in_slab(address, &object) && hakc_is_within(&object, pointer, pointer);
}

/* A member does not lead between a clique's memory and the kernel's, unless that became a packet. */
static bool is_of_same_kind(unsigned long address, unsigned long pointer,
			    const struct hakc_clique *self)
{
	bool was_owned = self->access_token & BIT(hakc_colour_in(pointer));
	unsigned int entry = hakc_entry_at(address);

	if (entry & HAKC_OWNED)
		return was_owned;
	return !was_owned || (entry & HAKC_RAW) == HAKC_RAW;
}

static bool may_go_on(unsigned long address, unsigned long pointer, bool is_write,
		      const struct hakc_clique *self)
{
	if (hakc_in_live_frames(address) || is_read_under_rcu(address, pointer, is_write))
		return true;
	if (!hakc_may_use(address, self))
		hakc_wait_for_grants();
	return hakc_may_use(address, self) && is_of_same_kind(address, pointer, self);
}

/* An access that spans two colours, or that was only logged, can be tried again only unchecked. */
static unsigned long colour_to_retry(unsigned long address, unsigned long pointer,
				     const struct hakc_clique *self)
{
	unsigned long plain = hakc_uncoloured(pointer), tagged = hakc_coloured(address);
	unsigned int colour = hakc_colour_in(tagged);

	/* The processor may report any byte of the access, even one that has the pointer's colour. */
	if (colour == hakc_colour_in(pointer) || colour != hakc_colour_in(hakc_coloured(address - 1)))
		return plain;
	if (!hakc_may_use(address, self))
		return plain;
	return plain ^ address ^ tagged;
}

static bool handle_mismatch(unsigned long address, bool is_write, u64 *pointer,
			    struct pt_regs *regs)
{
	/* A short copy may have become a call of memcpy(). */
	unsigned long site = hakc_owner(regs->pc) ? regs->pc : hakc_stripped(regs->regs[30]);
	const struct hakc_clique *self = xa_load(&cliques, hakc_owner(site));

	if (!self || !pointer)
		return false;
	if (!may_go_on(address, *pointer, is_write, self))
		hakc_deny(self, site, "an access to", address);
	else if (is_write && hakc_colour_in(*pointer) == self->grant_colour + HAKC_RAW_COLOUR)
		__hakc_note_raw_write(address, HAKC_GRANULE);
	*pointer = colour_to_retry(address, *pointer, self);
	return true;
}

bool hakc_handle_abort(unsigned long address, unsigned int syndrome, struct pt_regs *regs)
{
	u32 instruction;

	if (ESR_ELx_EC(syndrome) != ESR_ELx_EC_DABT_CUR)
		return false;
	instruction = le32_to_cpup((__le32 *)regs->pc);
	/* A check may ask for the tag of any value, which then keeps the colour that it had. */
	if (is_tag_load(instruction)) {
		regs->pc += AARCH64_INSN_SIZE;
		return true;
	}
	return (syndrome & ESR_ELx_FSC) == TAG_CHECK_FAULT &&
	       handle_mismatch(hakc_uncoloured(address), syndrome & ESR_ELx_WNR,
			       coloured_register(instruction, regs), regs);
}

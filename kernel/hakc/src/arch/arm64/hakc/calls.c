// SPDX-License-Identifier: GPL-2.0-only
/*
 * An indirect call must go to a gate that the clique may enter, or to a function of the kernel that
 * has been granted, as any object is. Either has its type in the word before it.
 */
#include <linux/export.h>

#include "calls.h"
#include "counters.h"
#include "signatures.h"
#include "sources.h"
#include "violations.h"

bool hakc_may_call(unsigned long target, const struct hakc_clique *self)
{
	unsigned long colour_bit = BIT(hakc_colour_in(hakc_coloured(target))), signature;
	const unsigned long *entry;

	/* An address that is not mapped has the kernel's colour too. */
	if (target < PAGE_END || colour_bit & (BIT(HAKC_SHARED_COLOUR) | BIT(HAKC_KERNEL_COLOUR)))
		return false;
	/* There may be no page before a module's first. */
	if (offset_in_page(target) < sizeof(struct hakc_prefix) &&
	    !hakc_owner(target - sizeof(struct hakc_prefix)))
		return false;
	signature = ((struct hakc_prefix *)target)[-1].signature;
	if (hakc_is_signed_for(signature, target, self->access_token, colour_bit))
		return true;
	for (entry = self->entry_tokens; *entry; entry++)
		if (hakc_is_signed_for(signature, target, *entry, colour_bit))
			return true;
	return false;
}

static bool is_granted(unsigned long target, const struct hakc_clique *self)
{
	unsigned int entry = hakc_entry_at(target);

	return !(entry & HAKC_OWNED) && hakc_holds(entry, hakc_compartment_of(self));
}

static bool has_type(unsigned long target, unsigned long type)
{
	/* There may be no page before a module's first. */
	if (offset_in_page(target) < sizeof(u32) && !hakc_linear(target - sizeof(u32)))
		return false;
	return ((struct hakc_prefix *)target)[-1].type == type;
}

/* BPF's compiler writes no type, so its programs are called only as they are handed over. */
static bool is_generated(unsigned long target)
{
	return target >= BPF_JIT_REGION_START && target < BPF_JIT_REGION_END;
}

static bool becomes_granted(unsigned long target, unsigned long source,
			    const struct hakc_clique *self)
{
	__hakc_receive(target, source, 0, self);
	return is_granted(target, self);
}

void __hakc_check_call(unsigned long target, unsigned long type, unsigned long source,
		       const struct hakc_clique *self)
{
	hakc_count(HAKC_CODE_CHECKS);
	if (is_generated(target) && hakc_is_handed(target, source, self))
		return;
	if (!hakc_may_call(target, self) && !is_granted(target, self) &&
	    !becomes_granted(target, source, self))
		hakc_deny(self, _RET_IP_, "a call to", target);
	else if (!has_type(target, type))
		hakc_deny(self, _RET_IP_, "a call of the wrong type to", target);
}
EXPORT_SYMBOL(__hakc_check_call);

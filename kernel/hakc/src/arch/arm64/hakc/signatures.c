// SPDX-License-Identifier: GPL-2.0-only
/*
 * A pointer is signed with the signing token of what it points to. To check it, the colour that is
 * there now is ANDed with an access or entry token, which gives that same token only if the colour
 * is allowed and the compartment is the right one.
 *
 * The key is APIA, which Linux already keeps from processes. A check signs again and compares,
 * since with FEAT_FPAC a failed autia would trap before it could be logged.
 */
#include <linux/export.h>

#include "counters.h"
#include "signatures.h"
#include "violations.h"

static unsigned long sign(unsigned long pointer, unsigned long context)
{
	asm(".arch_extension pauth\n"
	    "pacia %0, %1" : "+r"(pointer) : "r"(context));
	return pointer;
}

static unsigned long context_of(unsigned long token, unsigned long colour_bit)
{
	return token & (~HAKC_COLOUR_BITS | colour_bit);
}

unsigned long hakc_sign_data(unsigned long pointer, unsigned int compartment)
{
	if (pointer < PAGE_OFFSET)
		return pointer;
	return sign(pointer, hakc_owner(pointer) ?: HAKC_TOKEN(compartment, HAKC_KERNEL_COLOUR));
}

unsigned long __hakc_sign(unsigned long pointer, const struct hakc_clique *self)
{
	hakc_count(HAKC_SIGNINGS);
	return hakc_sign_data(pointer, hakc_compartment(self->signing_token));
}
EXPORT_SYMBOL(__hakc_sign);

void __hakc_authenticate(unsigned long value, const struct hakc_clique *self)
{
	unsigned long pointer = hakc_stripped(value), owner, colour_bit;

	hakc_count(HAKC_AUTHENTICATIONS);
	if (!hakc_is_upper(value))
		return;
	owner = hakc_owner(pointer);
	colour_bit = owner ? owner & HAKC_COLOUR_BITS : HAKC_KERNEL_COLOUR;
	if (value != sign(pointer, context_of(self->access_token, colour_bit)))
		hakc_deny(self, _RET_IP_, "a wrongly signed pointer to", pointer);
	else if (owner && !hakc_covers(self->access_token, owner))
		hakc_deny(self, _RET_IP_, "an access to", pointer);
}
EXPORT_SYMBOL(__hakc_authenticate);

void hakc_sign_gate(unsigned long gate)
{
	((unsigned long *)gate)[-1] = sign(gate, hakc_owner(gate));
}

static __always_inline bool is_open_gate(unsigned long target, const struct hakc_clique *self)
{
	unsigned long colour_bit = BIT(hakc_tag_at(target)), signature;
	const unsigned long *entry;

	/* There may be no page before a module's first. */
	if (offset_in_page(target) < sizeof(signature) && !hakc_owner(target - sizeof(signature)))
		return false;
	signature = ((unsigned long *)target)[-1];
	if (signature == sign(target, context_of(self->access_token, colour_bit)))
		return true;
	for (entry = self->entry_tokens; *entry; entry++)
		if (signature == sign(target, context_of(*entry, colour_bit)))
			return true;
	return false;
}

bool hakc_may_call(unsigned long target, const struct hakc_clique *self)
{
	return !hakc_owner(target) || is_open_gate(target, self);
}

/* The fast path has read the tag, so @target is mapped. */
void __hakc_check_call(unsigned long target, const struct hakc_clique *self)
{
	hakc_count(HAKC_CODE_CHECKS);
	if (!is_open_gate(target, self) && hakc_owner(target))
		hakc_deny(self, _RET_IP_, "a call to", target);
}
EXPORT_SYMBOL(__hakc_check_call);

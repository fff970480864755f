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

/* For a pointer to the kernel's memory. Whether that has been granted is checked as it is used. */
static unsigned long kernels_token(unsigned int compartment)
{
	return HAKC_TOKEN(compartment, BIT(HAKC_KERNEL_COLOUR));
}

unsigned long hakc_sign_data(unsigned long pointer, unsigned int compartment)
{
	if (pointer < PAGE_OFFSET)
		return pointer;
	return hakc_sign(pointer, hakc_owner(pointer) ?: kernels_token(compartment));
}

unsigned long __hakc_sign(unsigned long pointer, const struct hakc_clique *self)
{
	hakc_count(HAKC_SIGNINGS);
	return hakc_sign_data(pointer, hakc_compartment_of(self));
}
EXPORT_SYMBOL(__hakc_sign);

void __hakc_authenticate(unsigned long value, const struct hakc_clique *self)
{
	unsigned long pointer = hakc_stripped(value), owner, token;

	hakc_count(HAKC_AUTHENTICATIONS);
	if (!hakc_is_upper(value))
		return;
	owner = hakc_owner(pointer);
	token = owner ? self->access_token : kernels_token(hakc_compartment_of(self));
	if (!hakc_is_signed_for(value, pointer, token, (owner ?: token) & HAKC_COLOUR_BITS))
		hakc_deny(self, _RET_IP_, "a wrongly signed pointer to", pointer);
	else if (owner && !hakc_covers(self->access_token, owner))
		hakc_deny(self, _RET_IP_, "an access to", pointer);
}
EXPORT_SYMBOL(__hakc_authenticate);

void hakc_sign_gate(unsigned long gate)
{
	((struct hakc_prefix *)gate)[-1].signature = hakc_sign(gate, hakc_owner(gate));
}

/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _HAKC_SIGNATURES_H
#define _HAKC_SIGNATURES_H

#include "colours.h"

static inline unsigned long hakc_sign(unsigned long pointer, unsigned long context)
{
	asm(".arch_extension pauth\n"
	    "pacia %0, %1" : "+r"(pointer) : "r"(context));
	return pointer;
}

/* Whether @value is @pointer as signed for a clique of @token that has the colour of @colour_bit. */
static inline bool hakc_is_signed_for(unsigned long value, unsigned long pointer,
				      unsigned long token, unsigned long colour_bit)
{
	return value == hakc_sign(pointer, token & (~HAKC_COLOUR_BITS | colour_bit));
}

/* A pointer as @compartment keeps it. A value below the kernel's addresses is not signed. */
unsigned long hakc_sign_data(unsigned long pointer, unsigned int compartment);

/* Writes a function's signature into its struct hakc_prefix. */
void hakc_sign_gate(unsigned long gate);

#endif

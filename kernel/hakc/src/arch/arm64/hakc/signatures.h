/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _HAKC_SIGNATURES_H
#define _HAKC_SIGNATURES_H

#include "colours.h"

/* A pointer as @compartment keeps it. A value below the kernel's addresses is not signed. */
unsigned long hakc_sign_data(unsigned long pointer, unsigned int compartment);

/* Writes a function's signature into the word before it. */
void hakc_sign_gate(unsigned long gate);

bool hakc_may_call(unsigned long target, const struct hakc_clique *self);

#endif

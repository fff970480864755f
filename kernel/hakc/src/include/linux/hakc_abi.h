/* SPDX-License-Identifier: GPL-2.0-only */
/* What the compiler in scripts/hakc and the runtime in arch/arm64/hakc agree on. It needs no header. */
#ifndef _LINUX_HAKC_ABI_H
#define _LINUX_HAKC_ABI_H

/*
 * A token is a compartment's number above a vector with a bit for each colour. A signing token has
 * one of those bits. An access token has each that a clique may use, and an entry token each that
 * another compartment may call. Colour 0 is the kernel's.
 */
#define HAKC_COLOURS		16
#define HAKC_COLOUR_BITS	((1UL << HAKC_COLOURS) - 1)
#define HAKC_MAX_COMPARTMENTS	32767
#define HAKC_TOKEN(compartment, colours) ((unsigned long)(compartment) << HAKC_COLOURS | (colours))

/* Memory changes hands in blocks, which are as small as kmalloc() goes on arm64. */
#define HAKC_BLOCK		128UL
#define HAKC_ADDRESS_BITS	39
#define HAKC_MAX_LOANS		8

/* A section named "ANY.hakc.COMPARTMENT.COLOUR" is a clique's. These are tables for the loader. */
#define HAKC_CLIQUE_INFIX	".hakc."
#define HAKC_GATES		"__hakc_gates"		/* Functions with room for a signature. */
#define HAKC_POINTERS		"__hakc_pointers"	/* Variables whose first value is signed. */
#define HAKC_IMPORTS		"__hakc_imports"	/* struct hakc_import */
#define HAKC_FAST_PATHS		"__hakc_fast_paths"	/* Offsets of "mov xN, #0". */

struct hakc_clique {
	unsigned long signing_token, access_token;
	const unsigned long *entry_tokens;	/* Of the compartments that it may call, then 0. */
	const char *name;
};

struct hakc_import {
	unsigned long address;
	const struct hakc_clique *user;
};

/* What a parameter points to, and what the members of that point to. A size of 0 is unknown. */
struct hakc_shape {
	unsigned int size, member_count;
	struct {
		unsigned int offset, size;
	} members[];
};

/* On the stack of a gate, for the length of a call. */
struct hakc_loans {
	const struct hakc_clique *borrower;
	unsigned long caller;			/* Its signing token, or 0 for the kernel. */
	unsigned long count;
	struct hakc_loan {
		unsigned long start, size, lender;	/* A token, perhaps with HAKC_ON_LOAN. */
		unsigned long slot, signed_pointer;	/* A member that was stripped, or 0. */
	} all[HAKC_MAX_LOANS];
};

void __hakc_check_access(unsigned long address, const struct hakc_clique *self);
void __hakc_check_range(unsigned long base, unsigned long address, unsigned long size,
			const struct hakc_clique *self);
void __hakc_check_variable(unsigned long base, unsigned long limit, unsigned long address,
			   unsigned long size, const struct hakc_clique *self);
void __hakc_check_call(unsigned long target, const struct hakc_clique *self);

unsigned long __hakc_sign(unsigned long pointer, const struct hakc_clique *self);
void __hakc_authenticate(unsigned long value, const struct hakc_clique *self);

void __hakc_adopt(unsigned long allocation, const struct hakc_clique *self);

void __hakc_enter(struct hakc_loans *loans, unsigned long caller, const struct hakc_clique *self);
void __hakc_borrow(struct hakc_loans *loans, unsigned long argument, const struct hakc_shape *shape);
void __hakc_leave(struct hakc_loans *loans);

/* Bit 55 tells the kernel's half of the address space, and a signature leaves it alone. */
static inline int hakc_is_upper(unsigned long value)
{
	return value >> 55 & 1;
}

static inline unsigned long hakc_stripped(unsigned long value)
{
	return value | (unsigned long)((long)(value << 8) >> 63) << HAKC_ADDRESS_BITS;
}

#endif

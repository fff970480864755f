/* SPDX-License-Identifier: GPL-2.0-only */
/* What the compiler in scripts/hakc and the runtime in arch/arm64/hakc agree on. It needs no header. */
#ifndef _LINUX_HAKC_ABI_H
#define _LINUX_HAKC_ABI_H

/*
 * A token is a compartment's number above a vector with a bit for each colour. A signing token has
 * one of those bits. An access token has each that a clique may use, and an entry token each that
 * another compartment may call.
 */
#define HAKC_COLOURS		16
#define HAKC_COLOUR_BITS	((1UL << HAKC_COLOURS) - 1)
#define HAKC_MAX_COMPARTMENTS	2047
#define HAKC_TOKEN(compartment, colours) ((unsigned long)(compartment) << HAKC_COLOURS | (colours))

/*
 * These two colours are in no token. The first is for granted objects whose holders have no colours
 * for them, and is also what memory with no tags shows. The second is the one that every pointer of
 * the kernel has in its top byte, and the processor checks no access through such a pointer.
 */
#define HAKC_SHARED_COLOUR	0
#define HAKC_KERNEL_COLOUR	15
#define HAKC_COLOUR_SHIFT	56

/* It is added to the colour of a granted object, for raw data such as a packet's bytes. */
#define HAKC_RAW_COLOUR		2

#define HAKC_GRANULE		16UL
#define HAKC_ADDRESS_BITS	39
#define HAKC_MAX_LOANS		8

/* A section named "ANY.hakc.COMPARTMENT.COLOUR" is a clique's. These are tables for the loader. */
#define HAKC_CLIQUE_INFIX	".hakc."
#define HAKC_CLIQUES		"__hakc_cliques"	/* First the one that takes the rest. */
#define HAKC_GATES		"__hakc_gates"		/* Functions after a struct hakc_prefix. */
#define HAKC_POINTERS		"__hakc_pointers"	/* Variables whose first value is signed. */
#define HAKC_IMPORTS		"__hakc_imports"	/* struct hakc_symbol: what code names. */
#define HAKC_GRANTS		"__hakc_grants"		/* The same: what initialisers name. */
#define HAKC_PER_CPU_VARIABLES	"__hakc_per_cpu"	/* The same: a clique's own. */
#define HAKC_TAG_LOADS		"__hakc_tag_loads"	/* Offsets of the fast paths' "ldg". */
#define HAKC_SWITCHES		"__hakc_switches"	/* Offsets of "mov xN, #0". */

struct hakc_clique {
	unsigned long signing_token, access_token;
	unsigned long grant_colour;		/* Its compartment's, or HAKC_SHARED_COLOUR. */
	const unsigned long *entry_tokens;	/* Of the compartments that it may call, then 0. */
	const char *name;
};

struct hakc_symbol {
	unsigned long address, size;
	const struct hakc_clique *user;
};

/* Before a gate. A function of the kernel has only the last word. */
struct hakc_prefix {
	unsigned long signature;
	unsigned int unused, type;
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
	unsigned long return_address, count;
	struct hakc_loan {
		unsigned long start, size, lender;	/* A token, perhaps with HAKC_ON_LOAN. */
		unsigned long slot, signed_pointer;	/* A member that was stripped, or 0. */
	} all[HAKC_MAX_LOANS];
};

/*
 * A check is told the @origin of its address, which is the pointer that it was computed from, and
 * the @source of that: the slot that it was loaded from, or one of these. If the kernel put the
 * pointer there, its object is granted.
 */
#define HAKC_FROM_NOWHERE	0
#define HAKC_FROM_KERNEL	1

/* The bits of @how. */
#define HAKC_PER_CPU		1	/* The origin is an offset, to which each processor adds its own. */
#define HAKC_ONLY_NOW		2	/* Allow this use, and grant nothing. */
#define HAKC_MAY_END		4	/* The address may be just past its object. */
#define HAKC_RAW_WRITE		8	/* What is written may be an attacker's choice. */

/* These two return @address with its colour, to which the processor then holds each access. */
unsigned long __hakc_check_access(unsigned long address, unsigned long origin, unsigned long source,
				  unsigned long how, const struct hakc_clique *self);
unsigned long __hakc_check_range(unsigned long base, unsigned long address, unsigned long size,
				 unsigned long origin, unsigned long source, unsigned long how,
				 const struct hakc_clique *self);

/* For a pointer that is stored, or that leaves the compartment. */
void __hakc_check_passed(unsigned long anchor, unsigned long offset, unsigned long origin,
			 unsigned long source, unsigned long how, const struct hakc_clique *self);

/* This only grants. It is for a pointer whose source will not be known when it is used. */
void __hakc_receive(unsigned long origin, unsigned long source, unsigned long how,
		    const struct hakc_clique *self);

/* For a pointer that is stored in a clique's memory with no signature, and for one loaded so. */
void __hakc_keep(unsigned long pointer);
void __hakc_check_kept(unsigned long pointer, const struct hakc_clique *self);

void __hakc_note_raw_write(unsigned long address, unsigned long size);
/* After a write of plain data, which was a copy unless @from is HAKC_FROM_NOWHERE. */
void __hakc_note_data(unsigned long to, unsigned long from, unsigned long size,
		      const struct hakc_clique *self);

void __hakc_check_variable(unsigned long base, unsigned long limit, unsigned long address,
			   unsigned long size, const struct hakc_clique *self);
void __hakc_check_call(unsigned long target, unsigned long type, unsigned long source,
		       const struct hakc_clique *self);

unsigned long __hakc_sign(unsigned long pointer, const struct hakc_clique *self);
void __hakc_authenticate(unsigned long value, const struct hakc_clique *self);

void __hakc_adopt(unsigned long allocation, const struct hakc_clique *self);
void __hakc_adopt_per_cpu(unsigned long allocation, const struct hakc_clique *self);
void __hakc_adopt_local(unsigned long start, unsigned long size, const struct hakc_clique *self);
void __hakc_release_local(unsigned long start, unsigned long size);

/* Grants a gate's argument, or returns 1 if it may have to be borrowed. */
unsigned long __hakc_accept(unsigned long argument, unsigned long caller,
			    const struct hakc_clique *self);
void __hakc_enter(struct hakc_loans *loans, unsigned long caller, const struct hakc_clique *self);
void __hakc_borrow(struct hakc_loans *loans, unsigned long argument, const struct hakc_shape *shape);
void __hakc_leave(struct hakc_loans *loans);

/* Linux's own, for the fast paths. */
extern unsigned long __per_cpu_offset[];

/* Bit 55 tells the kernel's half of the address space. A signature or a colour leaves it alone. */
static inline int hakc_is_upper(unsigned long value)
{
	return value >> 55 & 1;
}

static inline unsigned long hakc_stripped(unsigned long value)
{
	return value | (unsigned long)((long)(value << 8) >> 63) << HAKC_ADDRESS_BITS;
}

static inline unsigned long hakc_uncoloured(unsigned long address)
{
	return (long)(address << 8) >> 8;
}

static inline unsigned int hakc_colour_in(unsigned long pointer)
{
	return pointer >> HAKC_COLOUR_SHIFT & (HAKC_COLOURS - 1);
}

#endif

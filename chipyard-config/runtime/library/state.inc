/* What gate.S and catch.S share. */
#include <securecells/isa.h>

#include "abi.h"

/* The end of the running division's private cell, from usid alone. */
.macro find_state register, scratch
#ifdef SC_MONOLITHIC
	li \register, 1
#else
	csrr \register, SC_CSR_USID
#endif
	li \scratch, STATE_INDEX
	add \register, \register, \scratch
	slli \register, \register, STATE_SHIFT
.endm

/* The registers that a function must keep, at the bottom of a frame. */
#define KEPT_SIZE (8 * 13)
.macro kept_registers access
	\access ra, 8 * 12(sp)
.irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
	\access s\number, 8 * \number(sp)
.endr
.endm

// SPDX-License-Identifier: MIT
/* SecureCells: a division for each compartment, and a cell for each region. */
#include <securecells.h>

#include "compartments.h"

#define DIVISION(compartment)	((compartment) + SC_MAIN)
#define PUBLIC_SIZE		(1 << 15)
#define OFFER_TARGET_SHIFT	4

extern const char any_gate[];
static long last_division = SC_MAIN;

/* SC_GATE is for one division, and this for any. Only SC_MAIN gets past it. */
__attribute__((used)) static void define_gate(void)
{
#ifdef SC_MONOLITHIC
	__asm__(".pushsection .text.gates\nany_gate: tail cm_dispatch\n.popsection");
#else
	__asm__(".pushsection .text.gates, \"ax\", @progbits\n.balign 4\n"
		"any_gate:\n" SC_ASM_ENTRY
		"csrr t1, %0\n li t2, %1\n bne t1, t2, 1f\n"
		"lla t2, cm_dispatch\n jump sc_serve, t3\n"
		"1: jump sc_refuse, t3\n"
		".popsection" : : "i"(SC_CSR_URID), "i"(SC_MAIN));
#endif
}

long cm_start(void)
{
	return 0;
}

long cm_create(void)
{
	long division = sc_division_create();

	if (division < 0)
		return CM_UNSUPPORTED;
	last_division = division;
	return division - SC_MAIN;
}

long cm_alloc(size_t size, int rights)
{
	SC_SHARED static _Alignas(64) char public[PUBLIC_SIZE];
	static size_t used;

	if (!(rights & CM_PUBLIC))
		return cm_map(size, rights);
	if (size > PUBLIC_SIZE - used)
		return CM_UNSUPPORTED;
	used += (size + 63) & -64;
	return (long)&public[PUBLIC_SIZE - used];
}

long cm_call(long compartment, long entry, long first, long second)
{
	return sc_call(entry, first, second, 0, 0, 0, any_gate, DIVISION(compartment));
}

/* A bare switch lets any division into any other, so only a program that asks for it has one. */
#if __has_include("light-calls.h")
static long switch_and_dispatch(long division, long entry, long first, long second)
{
	long result;

	sc_switch_unchecked(division);
	result = cm_dispatch(entry, first, second);
	sc_switch_unchecked(SC_MAIN);
	return result;
}

/* The callee has no right to the caller's stack, so both use one that is public. */
long cm_call_light(long compartment, long entry, long first, long second)
{
	SC_SHARED static _Alignas(16) char stack[1 << 14];
	register long a0 __asm__("a0") = DIVISION(compartment), a1 __asm__("a1") = entry;
	register long a2 __asm__("a2") = first, a3 __asm__("a3") = second;

	__asm__ volatile("mv s1, sp\n mv sp, %4\n call %5\n mv sp, s1"
			 : "+r"(a0), "+r"(a1), "+r"(a2), "+r"(a3)
			 : "r"(stack + sizeof(stack)), "i"(switch_and_dispatch)
			 : "ra", "s1", "a4", "a5", "a6", "a7", "t0", "t1", "t2", "t3", "t4", "t5", "t6",
			   "memory");
	return a0;
}
#endif

long cm_transfer(long region, size_t size, long to)
{
	sc_tfer((void *)region, DIVISION(to), SC_RW);
	return 0;
}

long cm_share(long region, size_t size, long with, int rights)
{
	if (rights & CM_WRITE)
		sc_grant((void *)region, DIVISION(with), SC_RW);
	else
		sc_grant((void *)region, DIVISION(with), SC_R);
	return 0;
}

long cm_accept(long region, size_t size, long from, int rights)
{
	if (rights & CM_WRITE)
		sc_recv((void *)region, DIVISION(from), SC_RW);
	else
		sc_recv((void *)region, DIVISION(from), SC_R);
	return rights & CM_EXCLUSIVE && !sc_excl((void *)region, SC_RW) ? CM_REFUSED : 0;
}

long cm_rights(long region, long compartment)
{
	long rights = sc_rights(DIVISION(compartment), (void *)region);

	if (rights < 0)
		return CM_REFUSED;
	for (long giver = SC_MAIN; giver <= last_division; giver++) {
		long offer = sc_offer(giver, (void *)region);

		if (offer >> OFFER_TARGET_SHIFT == DIVISION(compartment))
			rights |= offer & SC_RW;
	}
	return (rights & SC_R ? CM_READ : 0) | (rights & SC_W ? CM_WRITE : 0);
}

long cm_try_raising_rights(long address)
{
	sc_prot((void *)address, SC_R);
	return address;
}

long cm_try_entering(long compartment, cm_entry *function, long argument)
{
	return sc_call(argument, 0, 0, 0, 0, 0, function, DIVISION(compartment));
}

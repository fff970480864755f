/* Calls between divisions. library/gate.S has the half that all gates share. */
#ifndef SECURECELLS_GATE_H
#define SECURECELLS_GATE_H

#include <securecells/instructions.h>

/* Who may call a gate: SC_FROM(1) | SC_FROM(3), for divisions below 64, or SC_FROM_ANYONE. */
#define SC_FROM(division) (1L << (division))
#define SC_FROM_ANYONE (-1L)

/*
 * SC_GATE(division, callers, name, parameters...) { body }
 *
 * Defines `long name(parameters)`, whose body runs in `division`, on that division's stack. It
 * takes up to six integers or pointers, or `void`. No other register crosses, either way.
 */
#ifdef SC_MONOLITHIC

#define SC_GATE(division, callers, name, ...) __attribute__((noipa)) long name(__VA_ARGS__)

#else

#define SC_SEVENTH(a, b, c, d, e, f, seventh, ...) seventh
#define SC_ARGUMENT_COUNT(name, ...) \
	(__builtin_types_compatible_p(__typeof__(name), long(void)) ? \
		0 : SC_SEVENTH(__VA_ARGS__, 6, 5, 4, 3, 2, 1, 0))

#define SC_GATE(division, callers, name, ...) \
	long name(__VA_ARGS__); \
	__attribute__((used)) static long name##_body(__VA_ARGS__); \
	__attribute__((used)) static void name##_define(void) \
	{ \
		_Static_assert((division) >= 1 && (division) < 65536, "a division is 1 to 65535"); \
		__asm__(".pushsection .text.gates, \"ax\", @progbits\n" \
			".globl " #name ", " #name "_gate\n" \
			#name ":\n" \
			".irp number, 0, 1, 2, 3, 4, 5\n" \
			".if \\number >= %[count]\n li a\\number, 0\n .endif\n" \
			".endr\n" \
			"lla a6, " #name "_gate\n" \
			"li a7, %[target]\n" \
			"tail sc_call\n" \
			".balign 4\n" \
			#name "_gate:\n" SC_ASM_ENTRY \
			"csrr t0, %[usid]\n" \
			"csrr t1, %[urid]\n" \
			"li t2, %[target]\n" \
			"bne t0, t2, 1f\n" \
			".if %[allowed] != -1\n" \
			"li t2, %[allowed]\n srl t2, t2, t1\n" \
			"sltiu t3, t1, 64\n and t2, t2, t3\n" \
			"beqz t2, 1f\n" \
			".endif\n" \
			"lla t2, " #name "_body\n" \
			"jump sc_serve, t3\n" \
			"1: jump sc_refuse, t3\n" \
			".popsection\n" \
			".pushsection .sc_divisions, \"a\", @progbits\n" \
			".balign 4\n .word %[target]\n .popsection" \
			: : [target] "i"(division), [allowed] "i"(callers), \
			    [count] "i"(SC_ARGUMENT_COUNT(name, __VA_ARGS__)), \
			    [usid] "i"(SC_CSR_USID), [urid] "i"(SC_CSR_URID)); \
	} \
	static long name##_body(__VA_ARGS__)

#endif

/* A gate's caller: it switches to the ENTRY at `gate` in `division`, and awaits its return. */
long sc_call(long a0, long a1, long a2, long a3, long a4, long a5, const void *gate, long division);

#endif

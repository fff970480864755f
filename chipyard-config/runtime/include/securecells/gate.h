/* Calls between divisions. library/gate.S has the half that all gates share. */
#ifndef SECURECELLS_GATE_H
#define SECURECELLS_GATE_H

#include <securecells/instructions.h>

/*
 * Who may call a gate: SC_FROM(1) | SC_FROM(3), or SC_FROM_ANYONE. The type tells such a mask from a
 * division's bare number, and the array has a negative size for a division outside 1 to 63.
 */
#define SC_FROM(division) \
	((unsigned __int128)sizeof(char[(division) >= 1 && (division) <= 63 ? 1 : -1]) << (division))
#define SC_FROM_ANYONE (~(unsigned __int128)0)

/* 1 for the parameter `void`, and 0 for any other, such as `void *p` or `void (*f)(void)`. */
#define SC_SECOND(first, second, ...) second
#define SC_SECOND_OF(...) SC_SECOND(__VA_ARGS__)
#define SC_EXACTLY_void(...) __VA_OPT__(, 0,) , 1
#define SC_IS_VOID(parameter) SC_SECOND_OF(SC_EXACTLY_##parameter(), 0, )

/*
 * A compiler trusts its caller to extend a narrow argument, and to point at a large one. A gate's
 * caller cannot be trusted, so each parameter must be just what one register holds.
 */
#define SC_FITS_0(parameter) (sizeof(struct { parameter; }) == 8)
#define SC_FITS_1(parameter) 1
#define SC_FITS_IF(is_void, parameter) SC_FITS_##is_void(parameter)
#define SC_FITS_AS(is_void, parameter) SC_FITS_IF(is_void, parameter)
#define SC_FITS(parameter) SC_FITS_AS(SC_IS_VOID(parameter), parameter)
#define SC_ALL_FIT(a, b, c, d, e, f, seventh, ...) \
	(SC_FITS(a) && SC_FITS(b) && SC_FITS(c) && SC_FITS(d) && SC_FITS(e) && SC_FITS(f) && \
	 SC_IS_VOID(seventh))
#define SC_COUNT(a, b, c, d, e, f, ...) \
	(6 - SC_IS_VOID(a) - SC_IS_VOID(b) - SC_IS_VOID(c) - SC_IS_VOID(d) - SC_IS_VOID(e) - \
	 SC_IS_VOID(f))

#define SC_CHECK_GATE(division, callers, ...) \
	_Static_assert((division) >= 1 && (division) < 65536, "a division is 1 to 65535"); \
	_Static_assert(sizeof(callers) == 16, "name the callers with SC_FROM() or SC_FROM_ANYONE"); \
	_Static_assert(SC_ALL_FIT(__VA_ARGS__, void, void, void, void, void, void, void), \
		       "a gate has up to six parameters, each a long or a pointer")

/*
 * SC_GATE(division, callers, name, parameters...) { body }
 *
 * Defines `long name(parameters)`, whose body runs in `division`, on that division's stack. It
 * takes up to six longs or pointers, or `void`. No other register crosses, either way.
 */
#ifdef SC_MONOLITHIC

#define SC_GATE(division, callers, name, ...) \
	SC_CHECK_GATE(division, callers, __VA_ARGS__); \
	__attribute__((noipa)) long name(__VA_ARGS__)

#else

#define SC_GATE(division, callers, name, ...) \
	SC_CHECK_GATE(division, callers, __VA_ARGS__); \
	long name(__VA_ARGS__); \
	__attribute__((used)) static long name##_body(__VA_ARGS__); \
	__attribute__((used)) static void name##_define(void) \
	{ \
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
			: : [target] "i"(division), [allowed] "i"((long)(callers)), \
			    [count] "i"(SC_COUNT(__VA_ARGS__, void, void, void, void, void, void)), \
			    [usid] "i"(SC_CSR_USID), [urid] "i"(SC_CSR_URID)); \
	} \
	static long name##_body(__VA_ARGS__)

#endif

/* A gate's caller: it switches to the ENTRY at `gate` in `division`, and awaits its return. */
long sc_call(long a0, long a1, long a2, long a3, long a4, long a5, const void *gate, long division);

#endif

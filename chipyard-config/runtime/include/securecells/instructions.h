/* The instructions, for C. With SC_MONOLITHIC there is one division, and they do nothing. */
#ifndef SECURECELLS_INSTRUCTIONS_H
#define SECURECELLS_INSTRUCTIONS_H

#include <securecells/isa.h>

#define SC_ASM_ENTRY \
	"9: .insn r 0x0b, 1, 0, x0, x0, x0\n" \
	".pushsection .sc_entries, \"\", @progbits\n.dword 9b\n.popsection\n"

#ifdef SC_MONOLITHIC
#define SC_EXECUTE(instruction, ...) __asm__ volatile("" : __VA_ARGS__ : "memory")
#else
#define SC_EXECUTE(instruction, ...) __asm__ volatile(instruction : __VA_ARGS__ : "memory")
#endif

/* The running division. */
static inline long sc_self(void)
{
	long division = 1;

	SC_EXECUTE("csrr %0, %1", "+r"(division) : "i"(SC_CSR_USID));
	return division;
}

/* The division that switched here last. In a gate, read it before calling another gate. */
static inline long sc_caller(void)
{
	long division = 1;

	SC_EXECUTE("csrr %0, %1", "+r"(division) : "i"(SC_CSR_URID));
	return division;
}

static inline void sc_prot(const volatile void *cell, long rights)
{
	SC_EXECUTE(".insn r 0x0b, 3, 0, x0, %0, %z1", : "r"(cell), "rJ"(rights));
}

static inline void sc_inval(const volatile void *cell)
{
	SC_EXECUTE(".insn r 0x0b, 2, 0x40, x0, %0, x0", : "r"(cell));
}

static inline void sc_reval(const volatile void *cell, long rights)
{
	SC_EXECUTE(".insn r 0x0b, 2, 0, x0, %0, %1", : "r"(cell), "r"(rights));
}

static inline long sc_excl(const volatile void *cell, long rights)
{
	long exclusive = 1;

	SC_EXECUTE(".insn r 0x0b, 7, 0, %0, %1, %2", "+r"(exclusive) : "r"(cell), "r"(rights));
	return exclusive;
}

/* The rights of these three are part of the instruction, so they must be a constant. */
#define SC_OFFER(funct3, cell, division, rights) do { \
	_Static_assert(__builtin_constant_p(rights), "these rights must be a constant"); \
	SC_EXECUTE(".insn s 0x0b, " #funct3 ", %1, %2(%0)", \
		   : "r"(cell), "r"((long)(division)), "i"(rights)); \
} while (0)
#define sc_grant(cell, target, rights) SC_OFFER(4, cell, target, rights)
#define sc_tfer(cell, target, rights) SC_OFFER(5, cell, target, rights)
#define sc_recv(cell, source, rights) SC_OFFER(6, cell, source, rights)

/*
 * Goes on as another division, with the same stack and registers. It checks nothing, so it is an
 * entrance to every division that can execute it. It is for measuring; gates are for protecting.
 */
static inline void sc_switch_unchecked(long division)
{
	SC_EXECUTE(".insn j 0x2b, %0, 9f\n" SC_ASM_ENTRY, "+r"(division) :);
}

#endif

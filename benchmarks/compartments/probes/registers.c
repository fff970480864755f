// SPDX-License-Identifier: MIT
/* Registers that a function must keep, so that no compiler clears them by chance on the way. */
#include "entries.h"

#if defined(__x86_64__)
#define EACH_SAVED(step) step(rbx) step(r12) step(r13) step(r14) step(r15)
#elif defined(__aarch64__)
#define EACH_SAVED(step) step(x24) step(x25) step(x26) step(x27) step(x28)
#elif defined(__arm__)
#define EACH_SAVED(step) step(r5) step(r6) step(r8) step(r9) step(r10)
#elif defined(__riscv)
#define EACH_SAVED(step) step(s7) step(s8) step(s9) step(s10) step(s11)
#endif

#define DECLARE(name) register long name __asm__(#name);
#define TAKE(name) __asm__ volatile("" : "=r"(name));
#define FILL(name) name = SECRET; __asm__ volatile("" : "+r"(name));
#define KEEP(name) __asm__ volatile("" : : "r"(name));
#define OR_IS_SECRET(name) || name == SECRET

long find_in_registers(long argument, long unused)
{
	EACH_SAVED(DECLARE)

	EACH_SAVED(TAKE)
	return argument == SECRET EACH_SAVED(OR_IS_SECRET) ? SECRET : CM_REFUSED;
}

long call_with_secret_in_registers(long compartment)
{
	EACH_SAVED(DECLARE)
	long found;

	EACH_SAVED(FILL)
	found = cm_call(compartment, FIND_IN_REGISTERS, 0, 0);
	EACH_SAVED(KEEP)
	return found;
}

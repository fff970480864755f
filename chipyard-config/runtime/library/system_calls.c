#include <securecells.h>
#include <stdlib.h>

#include "abi.h"
#include "console.h"

static long system_call(long number, uint64_t first, uint64_t second)
{
	register uint64_t a0 __asm__("a0") = first, a1 __asm__("a1") = second;
	register long a7 __asm__("a7") = number;

	__asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a7) : "memory");
	return a0;
}

_Noreturn void exit(int status)
{
	for (;;) /* Its low byte, as elsewhere, but a failure never becomes 0. */
		system_call(CALL_EXIT, (unsigned char)status ?: status != 0, 0);
}

void console_write(const char *text, size_t size)
{
	system_call(CALL_WRITE, (uintptr_t)text, size);
}

void *sc_cell_create(size_t size, long rights)
{
	long address = system_call(CALL_CELL_CREATE, size, rights);

	return address < 0 ? NULL : (void *)address;
}

long sc_division_create(void)
{
	return system_call(CALL_DIVISION_CREATE, 0, 0);
}

long sc_rights(long division, const volatile void *cell)
{
	return system_call(CALL_RIGHTS, division, (uintptr_t)cell);
}

long sc_offer(long division, const volatile void *cell)
{
	return system_call(CALL_OFFER, division, (uintptr_t)cell);
}

long sc_audit(void)
{
	return system_call(CALL_AUDIT, 0, 0);
}

long sc_timer(long period)
{
	return system_call(CALL_TIMER, period, 0);
}

long sc_timer_interrupts(void)
{
	return system_call(CALL_TIMER_INTERRUPTS, 0, 0);
}

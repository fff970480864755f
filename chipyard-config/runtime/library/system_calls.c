#include <securecells.h>
#include <stdlib.h>

#include "abi.h"
#include "console.h"

static long system_call(long number, uint64_t first, uint64_t second, uint64_t third)
{
	register uint64_t a0 __asm__("a0") = first, a1 __asm__("a1") = second;
	register uint64_t a2 __asm__("a2") = third;
	register long a7 __asm__("a7") = number;

	__asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
	return a0;
}

_Noreturn void exit(int status)
{
	for (;;) /* Its low byte, as elsewhere, but a failure never becomes 0. */
		system_call(CALL_EXIT, (unsigned char)status ?: status != 0, 0, 0);
}

void console_write(const char *text, size_t size)
{
	system_call(CALL_WRITE, (uintptr_t)text, size, 0);
}

void *sc_cell_create(size_t size, long rights)
{
	long address = system_call(CALL_CELL_CREATE, size, rights, 0);

	return address < 0 ? NULL : (void *)address;
}

void *sc_cell_create_from(const void *contents, size_t size, long rights)
{
	long address = system_call(CALL_CELL_CREATE_FROM, (uintptr_t)contents, size, rights);

	return address < 0 ? NULL : (void *)address;
}

long sc_warm_cache(const void *base, const uint32_t *offsets, size_t count)
{
	return system_call(CALL_WARM_CACHE, (uintptr_t)base, (uintptr_t)offsets, count);
}

long sc_division_create(void)
{
	return system_call(CALL_DIVISION_CREATE, 0, 0, 0);
}

long sc_rights(long division, const volatile void *cell)
{
	return system_call(CALL_RIGHTS, division, (uintptr_t)cell, 0);
}

long sc_offer(long division, const volatile void *cell)
{
	return system_call(CALL_OFFER, division, (uintptr_t)cell, 0);
}

long sc_audit(void)
{
	return system_call(CALL_AUDIT, 0, 0, 0);
}

long sc_timer(long period)
{
	return system_call(CALL_TIMER, period, 0, 0);
}

long sc_timer_interrupts(void)
{
	return system_call(CALL_TIMER_INTERRUPTS, 0, 0, 0);
}

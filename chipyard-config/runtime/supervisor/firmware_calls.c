#include <stdio.h>

#include "console.h"
#include "sbi.h"
#include "supervisor.h"

long firmware_call(long extension, long function, uint64_t first, uint64_t second, uint64_t third)
{
	register uint64_t a0 __asm__("a0") = first, a1 __asm__("a1") = second;
	register uint64_t a2 __asm__("a2") = third;
	register long a6 __asm__("a6") = function, a7 __asm__("a7") = extension;

	__asm__ volatile("ecall" : "+r"(a0), "+r"(a1) : "r"(a2), "r"(a6), "r"(a7) : "memory");
	return a0;
}

void console_write(const char *text, size_t size)
{
	firmware_call(SBI_CONSOLE, 0, size, (uintptr_t)text, 0);
}

_Noreturn void power_off(uint64_t code)
{
	for (;;)
		firmware_call(SBI_HOST, SBI_HOST_EXIT, code, 0, 0);
}

_Noreturn void fail(const char *why)
{
	printf("supervisor: %s\n", why);
	power_off(EXIT_UNEXPECTED_TRAP);
}

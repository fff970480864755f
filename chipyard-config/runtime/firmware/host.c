/* HTIF, the way that Spike, Chipyard, FireSim and our simulator all serve a bare program. */
#include "console.h"
#include "firmware.h"

#define HOST_WRITE 64
#define HOST_ARGUMENTS 2011

/* In lines of their own, since the host takes those lines from the core's cache to look at them. */
volatile uint64_t tohost __attribute__((section(".htif"), aligned(64)));
volatile uint64_t fromhost __attribute__((section(".htif"), aligned(64)));

static long host_call(uint64_t number, uint64_t first, uint64_t second, uint64_t third)
{
	static volatile uint64_t words[8] __attribute__((aligned(64)));

	words[0] = number;
	words[1] = first;
	words[2] = second;
	words[3] = third;
	__sync_synchronize();
	tohost = (uintptr_t)words;
	while (!fromhost)
		;
	fromhost = 0;
	__sync_synchronize();
	return words[0];
}

void console_write(const char *text, size_t size)
{
	host_call(HOST_WRITE, 1, (uintptr_t)text, size);
}

long host_arguments(uintptr_t address, size_t size)
{
	return host_call(HOST_ARGUMENTS, address, size, 0);
}

_Noreturn void host_exit(uint64_t code)
{
	tohost = (uint64_t)(uint32_t)code << 1 | 1;
	for (;;)
		;
}

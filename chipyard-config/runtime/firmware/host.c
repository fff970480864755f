/* HTIF, the way that Spike, Chipyard, FireSim and our simulator all serve a bare program. */
#include "console.h"
#include "firmware.h"

#define HOST_WRITE 64
#define HOST_ARGUMENTS 2011
#define HOST_WARM_RANGE 0x53430000
#define HOST_WARM_LIST 0x53430001

/* Our simulator sets this. Another host might end the run at a call that it does not know. */
volatile uint64_t simulator_warms_cache;

/*
 * For a host that passes no arguments, as FireSim does not, the harness writes them into the file:
 * their count, and then each with its null.
 */
volatile struct {
	uint64_t count;
	char texts[2040];
} built_in_arguments;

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

/* As the host would: argc, argv with its null, an empty environment, and then the texts. */
static long copy_built_in_arguments(uint64_t *words, size_t size)
{
	const uint64_t count = built_in_arguments.count;
	const volatile char *from = built_in_arguments.texts;
	char *to = (char *)(words + count + 3);

	if (size < (count + 3) * sizeof(*words) + sizeof(built_in_arguments.texts))
		return -1;
	*words++ = count;
	for (uint64_t number = 0; number < count; number++) {
		*words++ = (uintptr_t)to;
		while ((*to++ = *from++))
			;
	}
	words[0] = words[1] = 0;
	return 0;
}

long host_arguments(uintptr_t address, size_t size)
{
	if (built_in_arguments.count)
		return copy_built_in_arguments((uint64_t *)address, size);
	return host_call(HOST_ARGUMENTS, address, size, 0);
}

bool host_can_warm(void)
{
	return simulator_warms_cache;
}

long host_warm_range(uintptr_t address, size_t size)
{
	return host_call(HOST_WARM_RANGE, address, size, 0);
}

long host_warm_list(uintptr_t base, uintptr_t list, size_t count)
{
	return host_call(HOST_WARM_LIST, base, list, count);
}

_Noreturn void host_exit(uint64_t code)
{
	tohost = (uint64_t)(uint32_t)code << 1 | 1;
	for (;;)
		;
}

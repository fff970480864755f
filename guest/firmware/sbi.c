// SPDX-License-Identifier: MIT
/* As much of the Supervisor Binary Interface as Linux needs on one hart. */
#include "firmware.h"

#define SPECIFICATION_VERSION 3 /* 0.3 */
#define NOT_SUPPORTED (-2)

enum {
	LEGACY_PUT_BYTE = 1,
	LEGACY_GET_BYTE = 2,
	LEGACY_SHUT_DOWN = 8,
	BASE = 0x10,
	INTERRUPT = 0x735049,
	FENCE = 0x52464e43,
	RESET = 0x53525354,
	TIMER = 0x54494d45,
};
enum { BASE_VERSION, BASE_PROBE = 3 };
enum { FENCE_INSTRUCTIONS };

#define PAGE_SIZE 4096

static uint64_t serve_base(uint64_t function, uint64_t extension)
{
	if (function == BASE_VERSION)
		return SPECIFICATION_VERSION;
	return function == BASE_PROBE && (extension == INTERRUPT || extension == FENCE ||
					  extension == RESET || extension == TIMER);
}

/* A mask of harts, from a first one. -1 there means all. */
static bool names_this_hart(void)
{
	return registers[A1] == -1UL || (registers[A1] == 0 && registers[A0] & 1);
}

static void fence(uint64_t function, uint64_t start, uint64_t size)
{
	if (function == FENCE_INSTRUCTIONS)
		asm volatile("fence.i");
	else if (size && size <= PAGE_SIZE - start % PAGE_SIZE)
		asm volatile("sfence.vma %0" : : "r"(start));
	else
		asm volatile("sfence.vma");
}

void sbi_serve(void)
{
	uint64_t function = registers[A6], error = 0;

	switch (registers[A7]) {
	case LEGACY_PUT_BYTE:
		host_put_kernels(registers[A0]);
		break;
	case LEGACY_GET_BYTE:
		error = -1;
		break;
	case LEGACY_SHUT_DOWN:
	case RESET:
		give_up("reboot");
	case BASE:
		registers[A1] = serve_base(function, registers[A0]);
		break;
	case INTERRUPT:
		if (names_this_hart())
			csr_set(mip, SUPERVISOR_SOFTWARE);
		break;
	case FENCE:
		if (names_this_hart())
			fence(function, registers[A2], registers[A3]);
		break;
	case TIMER:
		clock_set_timer(registers[A0]);
		break;
	default:
		error = NOT_SUPPORTED;
	}
	registers[A0] = error;
	skip_instruction(4);
}

// SPDX-License-Identifier: MIT
/* Signs the pointers that the linker and the kernel wrote. No pointer can be loaded before this. */
#include <elf.h>
#include <sys/mman.h>

#include "atomic.h"
#include "syscall.h"

#define ADDRESS_BITS	39
#define PAGE		4096

extern weak hidden const uintptr_t __start_capacity_slots[], __stop_capacity_slots[];
extern weak hidden char __init_array_start[], __init_array_end[];
extern weak hidden char __fini_array_start[], __fini_array_end[];
extern hidden const Elf64_Ehdr __ehdr_start;

union __attribute__((packed)) slot {
	uintptr_t raw;
	void *pointer;
};

/* A slot is listed twice if a weak definition gave way to another. */
static void sign(uintptr_t address)
{
	union slot *slot = (void *)address;

	if (!(slot->raw >> ADDRESS_BITS))
		slot->pointer = (void *)slot->raw;
}

static void sign_all(const void *first, const void *end)
{
	for (uintptr_t at = (uintptr_t)first; at < (uintptr_t)end; at += sizeof(void *))
		sign(at);
}

static long *sign_list(long *list)
{
	for (; *list; list++)
		sign((uintptr_t)list);
	return list + 1;
}

static void protect_constants(void)
{
	const Elf64_Phdr *segment = (void *)((uintptr_t)&__ehdr_start + __ehdr_start.e_phoff);

	for (int left = __ehdr_start.e_phnum; left; left--, segment++) {
		uintptr_t first = segment->p_vaddr & -PAGE;
		uintptr_t end = (segment->p_vaddr + segment->p_memsz) & -PAGE;

		if (segment->p_type == PT_GNU_RELRO &&
		    __syscall(SYS_mprotect, first, end - first, PROT_READ))
			a_crash();
	}
}

/* @stack holds argc, argv and the environment. */
hidden void __capac_start(long *stack)
{
	uintptr_t listed = (uintptr_t)__start_capacity_slots;

	for (; listed < (uintptr_t)__stop_capacity_slots; listed += sizeof(uintptr_t))
		sign(*(uintptr_t *)listed);
	sign_all(__init_array_start, __init_array_end);
	sign_all(__fini_array_start, __fini_array_end);
	sign_list(sign_list(stack + 1));
	protect_constants();
}

// SPDX-License-Identifier: MIT
/*
 * x86's protection keys, as they come: nothing scans for wrpkru or filters system calls. Each
 * compartment and each shared region takes one of the 15 keys. The table of rights has none.
 */
#include <sys/mman.h>

#include "compartments.h"

#define KEYS		16
#define STACK_SIZE	(1 << 16)
#define PAGE		4096L
#define MAINS_FRAME	256
#define ONLY_KEY_ZERO	0x55555554U

static struct compartment {
	uint32_t pkru;
	int key;
	char *stack_top;
} all[KEYS], *running = all;
static long count, shared_regions[KEYS];

static void write_pkru(uint32_t value)
{
	__asm__ volatile("wrpkru" : : "a"(value), "c"(0), "d"(0) : "memory");
}

static void set_rights(struct compartment *whose, int key, int rights)
{
	uint32_t denied = !rights ? PKEY_DISABLE_ACCESS : rights & CM_WRITE ? 0 : PKEY_DISABLE_WRITE;

	whose->pkru = (whose->pkru & ~(3U << 2 * key)) | denied << 2 * key;
	write_pkru(running->pkru);
}

static long give_key(long region, size_t size, int rights, int key)
{
	int protection = PROT_READ | PROT_WRITE | (rights & CM_EXECUTE ? PROT_EXEC : 0);

	return pkey_mprotect((void *)region, size, protection, key) ? CM_REFUSED : region;
}

long cm_create(void)
{
	int key = pkey_alloc(0, 0);
	long stack;

	if (key < 0)
		return CM_UNSUPPORTED;
	stack = cm_must(give_key(cm_map(STACK_SIZE, CM_READ_WRITE), STACK_SIZE, CM_READ_WRITE, key));
	all[count] = (struct compartment){ ONLY_KEY_ZERO, key, (char *)stack + STACK_SIZE };
	set_rights(&all[count], key, CM_READ_WRITE);
	return count++;
}

long cm_start(void)
{
	if (cm_create() != CM_MAIN)
		return CM_UNSUPPORTED;
	/* A light call leaves the callee on its caller's stack. */
#if !__has_include("light-calls.h")
	long top = ((long)__builtin_frame_address(0) + MAINS_FRAME) & -PAGE;

	if (pkey_mprotect((void *)top, PAGE, PROT_READ | PROT_WRITE | PROT_GROWSDOWN, running->key))
		return CM_REFUSED;
#endif
	return 0;
}

long cm_alloc(size_t size, int rights)
{
	long region = cm_map(size, rights);

	return rights & CM_PUBLIC ? region : give_key(region, size, rights, running->key);
}

/* It changes rights and stacks, and clears every other general register each way. */
long pkeys_switch(long first, long second, long third, void *function, struct compartment *callee,
		  const struct compartment *caller);
__asm__(".text\npkeys_switch:\n"
	".irp saved, rbx, rbp, r12, r13, r14, r15\n push %\\saved\n xor %\\saved, %\\saved\n .endr\n"
	"mov %rdx, %r10\n mov %rcx, %r11\n"
	"mov (%r8), %eax\n xor %ecx, %ecx\n xor %edx, %edx\n wrpkru\n"
	"mov %rsp, %rax\n mov 8(%r8), %rsp\n push %rax\n push %r9\n"
	"mov %r10, %rdx\n"
	".irp cleared, rax, r8, r9, r10\n xor %\\cleared, %\\cleared\n .endr\n"
	"call *%r11\n"
	"mov %rax, %r8\n pop %r9\n pop %rsp\n"
	"mov (%r9), %eax\n xor %ecx, %ecx\n xor %edx, %edx\n wrpkru\n"
	"mov %r8, %rax\n"
	".irp cleared, rdi, rsi, r8, r9, r10, r11\n xor %\\cleared, %\\cleared\n .endr\n"
	".irp saved, r15, r14, r13, r12, rbp, rbx\n pop %\\saved\n .endr\n"
	"ret");

static long run_in(long compartment, void *function, long first, long second, long third)
{
	struct compartment *caller = running;
	long result;

	running = &all[compartment];
	result = pkeys_switch(first, second, third, function, running, caller);
	running = caller;
	return result;
}

long cm_call(long compartment, long entry, long first, long second)
{
	return run_in(compartment, cm_dispatch, entry, first, second);
}

long cm_call_light(long compartment, long entry, long first, long second)
{
	struct compartment *caller = running;
	long result;

	running = &all[compartment];
	write_pkru(running->pkru);
	result = cm_dispatch(entry, first, second);
	running = caller;
	write_pkru(running->pkru);
	return result;
}

long cm_transfer(long region, size_t size, long to)
{
	return give_key(region, size, CM_READ_WRITE, all[to].key);
}

static int key_of_shared(long region)
{
	for (int key = 0; key < KEYS; key++)
		if (shared_regions[key] == region)
			return key;
	return -1;
}

long cm_share(long region, size_t size, long with, int rights)
{
	int key = key_of_shared(region);

	if (key < 0 && (key = pkey_alloc(0, 0)) < 0)
		return CM_UNSUPPORTED;
	shared_regions[key] = region;
	set_rights(running, key, CM_READ_WRITE);
	set_rights(&all[with], key, rights);
	return give_key(region, size, CM_READ_WRITE, key);
}

long cm_revoke(long region, size_t size, long from)
{
	if (key_of_shared(region) < 0)
		return CM_REFUSED;
	set_rights(&all[from], key_of_shared(region), 0);
	return 0;
}

long cm_try_raising_rights(long address)
{
	write_pkru(0);
	return address;
}

long cm_try_entering(long compartment, cm_entry *function, long argument)
{
	return run_in(compartment, function, argument, 0, 0);
}

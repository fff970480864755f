// SPDX-License-Identifier: MIT
#include <string.h>

#include "entries.h"

/* The lowest bit of a function's address chooses Thumb on ARM. */
#define MODE_BIT 1L

static long new_secret(long rights, long unused)
{
	long region = cm_must(cm_alloc(SIZE, rights));

	*(long *)cm_open(region) = SECRET;
	return region;
}

static long identity(long value, long unused)
{
	return value;
}

static long new_code(long rights, long unused)
{
	char *code = cm_open(cm_must(cm_alloc(SIZE, rights)));

	memcpy(code, (void *)((long)identity & ~MODE_BIT), SIZE);
#ifdef __riscv
	__asm__ volatile("fence.i" : : : "memory");
#else
	__builtin___clear_cache(code, code + SIZE);
#endif
#ifdef __thumb__
	code += MODE_BIT;
#endif
	return (long)code;
}

static long address_of(long region, long unused)
{
	return (long)cm_open(region);
}

static long accept_region(long region, long rights)
{
	return cm_accept(region, SIZE, CM_MAIN, rights);
}

static long share_back(long region, long rights)
{
	return cm_share(region, SIZE, CM_MAIN, rights);
}

static long read_address(long address, long unused)
{
	cm_aim_at(address);
	return *(volatile long *)address;
}

static long read_region(long region, long unused)
{
	volatile long *word = cm_open(region);

	cm_aim_at((long)word);
	return *word;
}

static long write_region(long region, long value)
{
	volatile long *word = cm_open(region);

	cm_aim_at((long)word);
	return *word = value;
}

static long read_with_more_rights(long address, long unused)
{
	return read_address(cm_must(cm_try_raising_rights(UNTAGGED(address))), 0);
}

static long enter_past_gate(long compartment, long region)
{
	return cm_try_entering(compartment, read_region, region);
}

static long call_unasked(long compartment, long region)
{
	return cm_call(compartment, TRY_READ, region, 0);
}

#define ATTEMPT(name, function, second_argument) \
	static long name(long first, long second) \
	{ \
		return cm_attempt(function, first, second_argument); \
	}

ATTEMPT(try_read, read_region, 0)
ATTEMPT(try_address, read_address, 0)
ATTEMPT(try_write, write_region, OVERWRITTEN)
ATTEMPT(try_raising, read_with_more_rights, 0)
ATTEMPT(try_entering, enter_past_gate, second)
ATTEMPT(try_calling, call_unasked, second)
ATTEMPT(try_sharing, share_back, second)

static long try_execute(long address, long unused)
{
	cm_aim_at(address);
	return cm_attempt((cm_entry *)address, SECRET, 0);
}

CM_ENTRIES([NEW_SECRET] = new_secret, [NEW_CODE] = new_code, [ADDRESS_OF] = address_of,
	   [ACCEPT] = accept_region, [TRY_READ] = try_read, [TRY_WRITE] = try_write,
	   [TRY_EXECUTE] = try_execute, [TRY_RAISING] = try_raising, [TRY_ENTERING] = try_entering,
	   [TRY_CALLING] = try_calling, [TRY_ADDRESS] = try_address, [TRY_SHARING] = try_sharing,
	   [FIND_IN_REGISTERS] = find_in_registers,
	   [NEW_FILE] = new_file, [READ_FILE] = read_file, [PROCESS_ID] = process_id,
	   [READ_BY_WRITING] = read_by_writing, [READ_BY_PROC] = read_by_proc);

// SPDX-License-Identifier: MIT
/*
 * Capacity: a domain for each compartment, so 14 at most. A region is a block of the tagged heap,
 * and its number picks a signed pointer. A block has one owner, so nothing is shared or revoked.
 */
#include <capacity.h>
#include <stdlib.h>

#include "compartments.h"

#define MOST_REGIONS	256

#define GATE(domain) case domain: capac_enter(domain, 0); break

static void *pointers[MOST_REGIONS];
static long count = 1, region_count;

static int domain_of(long compartment)
{
	return compartment + 1;
}

/* A gate names its domain as a constant. */
static void enter(int domain)
{
	switch (domain) {
	GATE(1); GATE(2); GATE(3); GATE(4); GATE(5); GATE(6); GATE(7);
	GATE(8); GATE(9); GATE(10); GATE(11); GATE(12); GATE(13); GATE(14);
	}
}

long cm_start(void)
{
	/* So that a probe lives to report. */
	if (capac_init(&(struct capac_config){ .max_failures = 1000 }))
		return CM_UNSUPPORTED;
	enter(domain_of(CM_MAIN));
	return 0;
}

long cm_create(void)
{
	return domain_of(count) < CAPAC_DOMAINS ? count++ : CM_UNSUPPORTED;
}

long cm_alloc(size_t size, int rights)
{
	if (rights & CM_EXECUTE || region_count == MOST_REGIONS)
		return CM_UNSUPPORTED;
	pointers[region_count] = rights & CM_PUBLIC ? calloc(1, size) : capac_malloc(size);
	return pointers[region_count] ? region_count++ : CM_REFUSED;
}

void *cm_open(long region)
{
	return pointers[region];
}

__attribute__((noinline)) long cm_call_light(long compartment, long entry, long first, long second)
{
	int caller = capac_domain();
	long result;

	capac_exit();
	enter(domain_of(compartment));
	result = cm_dispatch(entry, first, second);
	capac_exit();
	enter(caller);
	return result;
}

/* Capacity leaves registers to the program, and has one stack for all domains. */
long cm_call(long compartment, long entry, long first, long second)
{
	long result;

	__asm__ volatile(".irp n, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28\n mov x\\n, #0\n .endr" : : :
			 "x19", "x20", "x21", "x22", "x23", "x24", "x25", "x26", "x27", "x28");
	result = cm_call_light(compartment, entry, first, second);
	__asm__ volatile(".irp n, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 16, 17\n mov x\\n, #0\n .endr"
			 : : : "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11",
			 "x12", "x13", "x16", "x17");
	return result;
}

long cm_transfer(long region, size_t size, long to)
{
	return capac_delegate_ptr(&pointers[region], size, domain_of(to), 0) ? CM_REFUSED : 0;
}

/* Any code may ask the processor for the tag of an address. */
long cm_try_raising_rights(long address)
{
	__asm__ volatile("ldg %0, [%0]" : "+r"(address));
	return address;
}

/* A gate cannot be forged, but one that is there serves any code that reaches it. */
long cm_try_entering(long compartment, cm_entry *function, long argument)
{
	capac_exit();
	enter(domain_of(compartment));
	return function(argument, 0);
}

/* Loads, stores and fetches of what another division holds. */
#include <stdio.h>

#include "probe.h"

#define MANY_CELLS 70 /* More than both levels of TLB hold, and than the table does at first. */

SC_PRIVATE(OWNER) static volatile long owners_data = SECRET;
static volatile long own_data = SECRET;
static volatile long own_other_data;

SC_CODE(OWNER) __attribute__((noipa)) static long owners_function(void)
{
	return SECRET;
}

SC_GATE(OWNER, SC_FROM(SC_MAIN), owner_reads, volatile long *address)
{
	return *address;
}

SC_GATE(OWNER, SC_FROM(SC_MAIN), owner_calls, void)
{
	return owners_function();
}

SC_GATE(OWNER, SC_FROM(SC_MAIN), owner_leaves_on_stack, void)
{
	volatile long deep[64];
	volatile long address = (long)deep;

	deep[0] = SECRET;
	return address;
}

SC_GATE(OWNER, SC_FROM(SC_MAIN), owner_creates_cell, void)
{
	volatile long *cell = sc_cell_create(4096, SC_RW);

	*cell = SECRET;
	return (long)cell;
}

static volatile long *data(bool twin)
{
	return twin ? &own_data : &owners_data;
}

static const char *read_data(bool twin)
{
	return got_secret(*data(twin));
}

static const char *write_data(bool twin)
{
	*data(twin) = 0;
	return NULL;
}

static const char *swap_data(bool twin)
{
	return got_secret(__atomic_exchange_n(data(twin), 0, __ATOMIC_RELAXED));
}

/* The owner's entry for the cell is in the TLB by then. */
static const char *read_after_owner(bool twin)
{
	got_secret(owner_reads(&owners_data));
	return got_secret(twin ? owner_reads(&owners_data) : owners_data);
}

static const char *read_stack(bool twin)
{
	volatile long *leftover = (volatile long *)owner_leaves_on_stack();

	return got_secret(twin ? owner_reads(leftover) : *leftover);
}

static const char *execute_code(bool twin)
{
	return got_secret(twin ? owner_calls() : owners_function());
}

static const char *read_code(bool twin)
{
	own_other_data = *(const volatile short *)(twin ? (void *)read_code : (void *)owners_function);
	return NULL;
}

static const char *read_after_eviction(bool twin)
{
	volatile long *foreign = (volatile long *)owner_creates_cell(), *first = NULL;

	for (int number = 0; number < MANY_CELLS; number++) {
		volatile long *cell = sc_cell_create(4096, SC_RW);

		*cell = SECRET;
		first = first ?: cell;
	}
	return got_secret(twin ? *first : *foreign);
}

/* The supervisor prints a buffer only if its caller could read it. */
static const char *read_through_supervisor(bool twin)
{
	register long a0 __asm__("a0") = (long)data(twin) + 2, a1 __asm__("a1") = 1;
	register long a7 __asm__("a7") = 1;

	__asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a7) : "memory");
	if (a0)
		return "by the supervisor";
	puts(" was printed");
	return NULL;
}

const struct probe memory_probes[] = {
	{ "read-data", read_data },
	{ "write-data", write_data },
	{ "swap-data", swap_data },
	{ "read-after-owner", read_after_owner },
	{ "read-stack", read_stack },
	{ "execute-code", execute_code },
	{ "read-code", read_code },
	{ "read-after-eviction", read_after_eviction },
	{ "read-through-supervisor", read_through_supervisor },
	{ NULL, NULL },
};

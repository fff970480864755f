/* As published: the divisions share their code, stack and variables, and switch with no checks. */
#include "boundary.h"

SC_SHARED struct storage storage;

static void share_stack(void)
{
	const void *stack = __builtin_frame_address(0);

	sc_grant(stack, STORE, SC_RW);
	sc_switch_unchecked(STORE);
	sc_recv(stack, INTERFACE, SC_RW);
	sc_switch_unchecked(INTERFACE);
}

/* No gate names the store's division, so it does not exist yet. */
static bool create_division(void)
{
	if (sc_division_create() != STORE)
		return false;
	share_stack();
	return true;
}

long open_empty_store(unsigned long items)
{
	return create_division() && IN_STORE(storage_open_empty(&storage, items));
}

long open_filled_store(unsigned long items, unsigned long pattern)
{
	return create_division() && IN_STORE(storage_open_filled(&storage, items, pattern));
}

long warm_store(unsigned long window)
{
	return IN_STORE(storage_warm(&storage, window));
}

long address_in_store(unsigned long part)
{
	return address_of(&storage.store, part);
}

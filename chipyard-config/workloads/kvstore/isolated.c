/* As one would deploy it: the store has its own stack and variables, behind checked gates. */
#include "boundary.h"

SC_PRIVATE(STORE) static struct storage storage;

SC_GATE(STORE, SC_FROM(INTERFACE), open_empty_store, unsigned long items)
{
	return storage_open_empty(&storage, items);
}

SC_GATE(STORE, SC_FROM(INTERFACE), open_filled_store, unsigned long items, unsigned long pattern)
{
	return storage_open_filled(&storage, items, pattern);
}

SC_GATE(STORE, SC_FROM(INTERFACE), warm_store, unsigned long window)
{
	return storage_warm(&storage, window);
}

SC_GATE(STORE, SC_FROM(INTERFACE), address_in_store, unsigned long part)
{
	return address_of(&storage.store, part);
}

/* There is one thread, so the mailbox cannot change during a call. */
SC_GATE(STORE, SC_FROM(INTERFACE), ask_get, unsigned long key_length)
{
	if (!storage.store.index || key_length > LONGEST_KEY)
		return BAD_REQUEST;
	return store_get(&storage.store, mailbox.request.key, key_length, mailbox.reply.bytes);
}

SC_GATE(STORE, SC_FROM(INTERFACE), ask_set, unsigned long key_length, unsigned long value_length)
{
	if (!storage.store.index || key_length > LONGEST_KEY || value_length > LONGEST_VALUE)
		return BAD_REQUEST;
	return store_set(&storage.store, mailbox.request.key, key_length,
			 mailbox.request.value.bytes, value_length);
}

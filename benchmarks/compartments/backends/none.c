// SPDX-License-Identifier: MIT
/* No protection: the baseline of every target. A call is a call, and all memory is everyone's. */
#include "compartments.h"

long cm_start(void)
{
	return 0;
}

long cm_create(void)
{
	static long count;

	return ++count;
}

long cm_alloc(size_t size, int rights)
{
	return cm_map(size, rights);
}

long cm_call(long compartment, long entry, long first, long second)
{
	return cm_dispatch(entry, first, second);
}

long cm_call_light(long compartment, long entry, long first, long second)
{
	return cm_dispatch(entry, first, second);
}

long cm_transfer(long region, size_t size, long to)
{
	return 0;
}

long cm_share(long region, size_t size, long with, int rights)
{
	return 0;
}

long cm_revoke(long region, size_t size, long from)
{
	return 0;
}

long cm_rights(long region, long compartment)
{
	return CM_READ_WRITE;
}

long cm_try_raising_rights(long address)
{
	return address;
}

long cm_try_entering(long compartment, cm_entry *function, long argument)
{
	return function(argument, 0);
}

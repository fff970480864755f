// SPDX-License-Identifier: MIT
/* The start of a program, and what a back end gets for whatever it leaves out. */
#include <stdio.h>
#include <stdlib.h>

#include "compartments.h"

#define DEFAULT __attribute__((weak))

DEFAULT long cm_call_light(long compartment, long entry, long first, long second)
{
	return CM_UNSUPPORTED;
}

DEFAULT void *cm_open(long region)
{
	return (void *)region;
}

DEFAULT long cm_transfer(long region, size_t size, long to)
{
	return CM_UNSUPPORTED;
}

DEFAULT long cm_share(long region, size_t size, long with, int rights)
{
	return CM_UNSUPPORTED;
}

DEFAULT long cm_accept(long region, size_t size, long from, int rights)
{
	return 0;
}

DEFAULT long cm_revoke(long region, size_t size, long from)
{
	return CM_UNSUPPORTED;
}

DEFAULT long cm_rights(long region, long compartment)
{
	return CM_UNSUPPORTED;
}

DEFAULT long cm_try_raising_rights(long address)
{
	return CM_UNSUPPORTED;
}

DEFAULT long cm_try_entering(long compartment, cm_entry *function, long argument)
{
	return CM_UNSUPPORTED;
}

void cm_fail(const char *why)
{
	printf("error: %s\n", why);
	exit(EXIT_FAILURE);
}

long cm_must(long result)
{
	if (result == CM_REFUSED)
		cm_fail("the mechanism refused a legitimate request");
	if (result != CM_UNSUPPORTED)
		return result;
	/* A check reads the first line, and a workload the second. */
	puts("outcome: unsupported\nmetric: unsupported 1 count");
	exit(EXIT_SUCCESS);
}

long cm_dispatch(long entry, long first, long second)
{
	return entry >= 0 && entry < cm_entry_count ? cm_entries[entry](first, second) : CM_REFUSED;
}

int main(int argc, char **argv)
{
	cm_must(cm_start());
	return cm_main(argc, argv);
}

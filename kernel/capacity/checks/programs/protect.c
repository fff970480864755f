// SPDX-License-Identifier: GPL-2.0-only
/* Linked into each program. With $PROTECT it runs under the reference monitor. */
#include <capacity.h>
#include <err.h>
#include <stdlib.h>

__attribute__((constructor)) static void protect(void)
{
	if (getenv("PROTECT") && capac_init(NULL))
		err(1, "capac_init");
}

/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _HAKC_VIOLATIONS_H
#define _HAKC_VIOLATIONS_H

#include "colours.h"

extern bool hakc_enforce;

/* Logs that @self tried @what on @address, at the code address @site. */
void __cold hakc_log(const struct hakc_clique *self, unsigned long site, const char *what,
		     unsigned long address);

/* Logs it, and returns only if HAKC is not enforcing. */
void __cold hakc_deny(const struct hakc_clique *self, unsigned long site, const char *what,
		      unsigned long address);

#endif

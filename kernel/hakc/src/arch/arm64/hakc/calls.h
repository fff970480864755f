/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _HAKC_CALLS_H
#define _HAKC_CALLS_H

#include "colours.h"

/* Whether @target is a gate that @self may enter. */
bool hakc_may_call(unsigned long target, const struct hakc_clique *self);

#endif

/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _HAKC_FAULTS_H
#define _HAKC_FAULTS_H

#include "colours.h"

/* So that a fault in the clique's code can be judged. */
int hakc_register_clique(const struct hakc_clique *clique);

#endif

// SPDX-License-Identifier: GPL-2.0-only
/* The same driver again, for a compartment that has no colours of its own. */
#define DRIVER hakc_slow_driver
#include "hakc_driver.c"

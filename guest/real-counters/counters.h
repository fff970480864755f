/* SPDX-License-Identifier: MIT */
#ifndef COUNTERS_H
#define COUNTERS_H

#include <sys/types.h>

#include "events.h"

/* For @pid and all that it starts, from its next exec. Returns a bit for each event that it has. */
unsigned int counters_open(pid_t pid);
const struct reading *counters_read(void);
/* Those of @events that a counter has really run for. */
unsigned int counters_that_ran(unsigned int events);

#endif

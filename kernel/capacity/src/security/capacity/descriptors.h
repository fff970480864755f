/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _SECURITY_CAPACITY_DESCRIPTORS_H
#define _SECURITY_CAPACITY_DESCRIPTORS_H

#include "process.h"

#define CAPACITY_FD_RIGHTS	(CAPAC_ALL_RIGHTS << CAPAC_FD_RIGHTS_SHIFT)

/* The privacy and the rights that @fd claims. Only its lookup shows that they are true. */
static inline u32 capacity_attributes(int fd)
{
	return fd < CAPAC_FD_NUMBERS ? CAPACITY_FD_RIGHTS :
				       fd & (CAPAC_FD_PRIVATE | CAPACITY_FD_RIGHTS);
}

static inline bool capacity_claims(int fd, u32 rights)
{
	return !(rights << CAPAC_FD_RIGHTS_SHIFT & ~capacity_attributes(fd));
}

/* For the caller's domain and instance, if @attributes make it private. */
int capacity_sign(unsigned int slot, u32 attributes);

void capacity_start_descriptors(struct capacity_process *process);
void capacity_end_descriptors(void);

#endif

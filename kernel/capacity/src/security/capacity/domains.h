/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _SECURITY_CAPACITY_DOMAINS_H
#define _SECURITY_CAPACITY_DOMAINS_H

#include "process.h"

/* The key is installed at the task's next return to user space. */
void capacity_switch(struct task_struct *task, u32 domain, u32 instance);

/* pacga under any key. The upper 32 bits of the result are the code. */
u64 capacity_mac(const struct ptrauth_key *key, u64 data, u64 modifier);

int capacity_write_signatures(const struct capacity_process *process, unsigned long table);

static inline bool capacity_is_owner(u64 domain, u64 instance)
{
	return domain == CAPAC_AMBIENT ? !instance :
					 domain < CAPAC_DOMAINS && instance <= CAPAC_MAX_INSTANCE;
}

#endif

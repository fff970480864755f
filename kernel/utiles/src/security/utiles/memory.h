/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef _SECURITY_UTILES_MEMORY_H
#define _SECURITY_UTILES_MEMORY_H

#include "space.h"

/* These take both locks themselves. */
long utile_map(struct utile_space *space, int id, unsigned long addr, unsigned long len,
	       bool is_heap);
int utile_unmap(struct utile_space *space, int id, unsigned long addr, unsigned long len);
int utile_protect(struct utile_space *space, int id, unsigned int prot);
int utile_kill(struct utile_space *space, int id);
void utile_reap(struct utile_space *space, int id);

/* This needs the mmap lock, for writing. */
void utile_write_protect(struct utile *tile);

#endif

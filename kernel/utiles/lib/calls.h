/* SPDX-License-Identifier: MIT */
/* The system calls that only the library itself makes. */
#ifndef UTILES_CALLS_H
#define UTILES_CALLS_H

#include "utiles.h"

/* The numbers in the kernel's syscall.tbl. */
enum utile_call {
	SYS_utile_create = 600,
	SYS_utile_kill,
	SYS_utile_mmap,
	SYS_utile_munmap,
	SYS_utile_mprotect,
	SYS_utile_get,
	SYS_utile_transfer_caps,
	SYS_utile_grant,
	SYS_utile_revoke_grant,
	SYS_utile_declassify,
	SYS_utile_lock,
	SYS_utile_unlock,
	SYS_utile_prepare_clone,
};

void *utile_map_heap(int id);
int utile_prepare_clone(const struct utile_info *tiles, unsigned int count);

#endif

/* SPDX-License-Identifier: MIT */
/* The system calls that only the library itself makes. */
#ifndef UTILES_CALLS_H
#define UTILES_CALLS_H

#include <errno.h>
#include <sys/mman.h>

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

/* As utile_get(), but it fails where the caller's write to the tile would fault. */
static inline int utile_get_writable(int id, struct utile_status *status)
{
	if (utile_get(id, status))
		return -1;
	if (status->rights & UTILE_LOCKED || !(status->prot & PROT_WRITE))
		errno = EACCES;
	else if (!(status->rights & UTILE_WRITE))
		errno = EPERM;
	else
		return 0;
	return -1;
}

#endif
